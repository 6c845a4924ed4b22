#include "class/book/table.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

static const char *const student_heading[] = {"student", NULL};

Sheet own_sheet_open(const char *path, bool *was_recoded) {
    Sheet sheet = sheet_open(path, student_heading, "Put that heading back over the ids");
    *was_recoded = !same_text(valid_text(sheet.bytes), sheet.bytes);
    for (const Row *row = sheet.rows.items; *was_recoded && row < sheet.rows.items + sheet.rows.count; row++)
        for (SheetCell *cell = row->cells.items; cell < row->cells.items + row->cells.count; cell++)
            cell->text = trimmed(typed_text(cell->text));
    return sheet;
}

const char *as_written(json_t *object, const char *typed) {
    const char *key = NULL, *found = NULL;
    const json_t *value = NULL;
    int count = 0;
    if (!*typed || json_object_get(object, typed)) return typed;
    json_object_foreach(object, key, value) {
        if (!same_text(folded_id(key), folded_id(typed))) continue;
        found = key;
        count++;
    }
    return count == 1 ? found : typed;
}

const char *student_in(const Sheet *sheet, size_t row, const Ids *ids) {
    const char *typed = csv_unguarded(sheet_cell(sheet, row, sheet_column(sheet, student_heading))),
               *team = json_string_value(json_object_get(ids->teams, typed));
    /* A team's number may be a student's too. */
    if (team && same_text(squeezed(team), squeezed(sheet_cell(sheet, row, SHEET_COLUMN(sheet, "name")))))
        return team;
    if (!*folded(typed) && !json_object_get(ids->known, typed)) return "";
    const char *id = json_object_get(ids->aliases, typed) ? typed : as_written(ids->known, typed);
    const json_t *current = json_object_get(ids->aliases, id);
    return current ? json_string_value(current) : id;
}

const char *table_cell(const Table *table, const char *student, const char *heading) {
    return json_string_value(json_object_get(json_object_get(table->rows, student), heading));
}

void table_set(Table *table, const char *student, const char *heading, const char *text) {
    if (!json_object_get(table->rows, student)) json_object_set_new(table->rows, student, json_object());
    if (!words_hold(&table->headings, heading)) WORDS_ADD(&table->headings, heading);
    json_object_set_new(json_object_get(table->rows, student), heading, json_string(text));
}

/* A column that has no heading, or another's, is given one of its own. */
static const char *heading_for(const Sheet *sheet, int column) {
    const char *heading = sheet_cell(sheet, sheet->header, column);
    if (!*heading) return format_text("column %d", column + 1);
    for (int other = 0; other < column; other++)
        if (same_text(folded(sheet_cell(sheet, sheet->header, other)), folded(heading)))
            return format_text("%s (column %d)", heading, column + 1);
    return has_word("name notes", folded(heading)) ? folded(heading) : heading;
}

static void read_row(Table *table, const Sheet *sheet, size_t row, const char *student) {
    int id_column = sheet_column(sheet, student_heading), width = (int)sheet->rows.items[row].cells.count;
    size_t line = sheet->rows.items[row].line;
    for (int column = 0; column < width || column < sheet_width(sheet); column++) {
        const char *text = sheet_cell(sheet, row, column);
        if (column == id_column || (!*text && !*sheet_cell(sheet, sheet->header, column))) continue;
        const char *heading = heading_for(sheet, column), *earlier = table_cell(table, student, heading);
        if (earlier && *earlier && *text && !same_value(earlier, text) && !has_word("name notes", heading))
            fail("%s:%zu: %s has an earlier row, with another \"%s\". Delete one of the two", sheet->path,
                 line, student, heading);
        if (!earlier || !*earlier) table_set(table, student, heading, text);
    }
    json_object_set_new(table->lines, student, json_integer((json_int_t)line));
}

Table table_read(const char *path, const Ids *ids) {
    Table table = {.rows = json_object(), .lines = json_object()};
    if (!is_file(path)) return table;
    Sheet sheet = own_sheet_open(path, &table.was_recoded);
    for (size_t row = 0; row < sheet.rows.count; row++) {
        if (row == sheet.header) continue;
        const char *student = row > sheet.header ? student_in(&sheet, row, ids) : "";
        if (*student) read_row(&table, &sheet, row, student);
        for (size_t i = 0; !*student && i < sheet.rows.items[row].cells.count; i++)
            table.has_strays |= *folded(sheet_cell(&sheet, row, (int)i)) != '\0';
    }
    return table;
}
