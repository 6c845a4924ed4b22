#include "class/book/rubric.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/trouble.h"

#include <string.h>

enum { MOST_CRITERIA = 20, PERCENT = 100, LONGEST_CELL = 30000 /* a spreadsheet's is a little more */ };

static const char *const state_words[] = {[DIAGNOSIS_EMPTY] = "empty",
                                          [DIAGNOSIS_UNMARKED] = "to mark",
                                          [DIAGNOSIS_CHANGED] = "changed since it was marked",
                                          [DIAGNOSIS_MARKED] = "marked"};

Rubric rubric_read(const char *path) {
    static Criterion usual[] = {{"what was seen", 2}, {"why it happened", 2}, {"how it was cured", 2}};
    if (!path) return (Rubric){usual, COUNT_OF(usual), COUNT_OF(usual)};
    Sheet sheet = sheet_open(path, (const char *const[]){"criterion", NULL},
                             "A rubric has the columns criterion and points");
    Rubric rubric = {0};
    for (size_t row = sheet.header + 1; row < sheet.rows.count; row++) {
        Criterion one = {typed_text(sheet_cell(&sheet, row, SHEET_COLUMN(&sheet, "criterion"))), 0};
        const char *points = sheet_cell(&sheet, row, SHEET_COLUMN(&sheet, "points"));
        if ((!*one.name && !*points) || same_text(folded(one.name), "total")) continue;
        if (!*folded(one.name) || !read_number(points, &one.points) || one.points <= 0)
            fail("%s:%zu: a criterion needs a name, and a number above 0 under \"points\"", path,
                 sheet.rows.items[row].line);
        for (size_t i = 0; i < rubric.count; i++)
            if (same_text(folded(rubric.items[i].name), folded(one.name)))
                fail("%s:%zu: \"%s\" is there twice", path, sheet.rows.items[row].line, one.name);
        LIST_ADD(rubric, one);
    }
    if (rubric.count == 0 || rubric.count > MOST_CRITERIA)
        fail("%s must list 1 to %d criteria", path, MOST_CRITERIA);
    return rubric;
}

/* With its points, so that marks on another scale stay in a column of their own. */
static const char *heading_of(const Criterion *criterion) {
    return format_text("%s (of %s)", criterion->name, number_text(criterion->points));
}

static char *sheet_path(const char *out) { return format_text("%s/diagnoses.csv", out); }
static char *copy_path(const char *out) { return format_text("%s/store/diagnoses-last.csv", out); }

static const char *adopt_heading(DiagnosisSheet *sheet, const Sheet *file, int column, const Words *taken) {
    const char *heading = csv_unguarded(sheet_cell(file, file->header, column));
    for (size_t i = 0; i < sheet->headings.count; i++)
        if (same_text(folded(sheet->headings.items[i]), folded(heading))) heading = sheet->headings.items[i];
    if (!*heading || words_hold(taken, heading))
        heading = format_text("%s%scolumn %d", heading, *heading ? ", " : "", column + 1);
    return heading;
}

static void check_marks(const Rubric *rubric, const json_t *cells, const char *where) {
    for (const Criterion *one = rubric->items; one < rubric->items + rubric->count; one++) {
        const char *text = text_at(cells, heading_of(one));
        double points = 0;
        if (*text && (!read_number(text, &points) || points < 0 || points > one->points))
            fail("%s: \"%s\" takes a number from 0 to %s, not \"%s\"", where, one->name,
                 number_text(one->points), text);
    }
}

static void read_row(DiagnosisSheet *sheet, const Sheet *file, size_t row, const Ids *ids) {
    const char *where = format_text("%s:%zu", file->path, file->rows.items[row].line),
               *student = student_in(file, row, ids);
    json_t *cells = json_object();
    Words taken = {0};
    for (int column = 0; column < (int)file->rows.items[row].cells.count; column++) {
        const char *heading = adopt_heading(sheet, file, column, &taken),
                   *text = csv_unguarded(sheet_cell(file, row, column));
        WORDS_ADD(&taken, heading);
        if (!*text) continue;
        if (!words_hold(&sheet->headings, heading)) WORDS_ADD(&sheet->headings, heading);
        json_object_set_new(cells, heading, json_string(text));
    }
    if (json_object_size(cells) == 0) return;
    if (*student) json_object_set_new(cells, "student", json_string(student));
    const char *key = *student ? format_text("%s\n%s", student, text_at(cells, "lab")) : where;
    if (json_object_get(sheet->rows, key))
        fail("%s: %s has an earlier row for %s. Delete one of the two", where, student,
             text_at(cells, "lab"));
    if (*student) check_marks(&sheet->rubric, cells, format_text("%s, the row of %s", file->path, student));
    json_object_set_new(sheet->rows, key, cells);
}

DiagnosisSheet diagnoses_read(const char *out, Rubric rubric, const Ids *ids) {
    DiagnosisSheet sheet = {.rubric = rubric, .rows = json_object()};
    WORDS_ADD(&sheet.headings, "student", "lab", "name", "state");
    for (size_t i = 0; i < rubric.count; i++) WORDS_ADD(&sheet.headings, heading_of(&rubric.items[i]));
    WORDS_ADD(&sheet.headings, "comment", "diagnosis", "version");
    const char *path = is_file(sheet_path(out)) ? sheet_path(out) : copy_path(out);
    if (!is_file(path)) return sheet;
    Sheet file = own_sheet_open(path, &(bool){false});
    if (SHEET_COLUMN(&file, "lab") == NO_COLUMN) fail("%s needs its column \"lab\". Put that back", path);
    for (size_t row = 0; row < file.rows.count; row++)
        if (row != file.header) read_row(&sheet, &file, row, ids);
    return sheet;
}

DiagnosisMark diagnoses_enter(DiagnosisSheet *sheet, const char *student, const char *name, const char *lab,
                              const char *text) {
    const char *key = format_text("%s\n%s", student, lab),
               *version = format_text("v%.8s", hash_text(text ? trimmed(text) : ""));
    if (!json_object_get(sheet->rows, key)) json_object_set_new(sheet->rows, key, json_object());
    json_t *cells = json_object_get(sheet->rows, key);
    DiagnosisMark mark = {.points = allocate(sheet->rubric.count, sizeof(double)),
                          .comment = json_string_value(json_object_get(cells, "comment"))};
    size_t filled = 0;
    double earned = 0, most = 0;
    for (size_t i = 0; i < sheet->rubric.count; i++) {
        filled += read_number(text_at(cells, heading_of(&sheet->rubric.items[i])), &mark.points[i]);
        earned += mark.points[i];
        most += sheet->rubric.items[i].points;
    }
    bool has_changed = filled && *text_at(cells, "version") && !same_text(text_at(cells, "version"), version);
    mark.state = has_changed                     ? DIAGNOSIS_CHANGED
                 : filled == sheet->rubric.count ? DIAGNOSIS_MARKED
                 : text || filled                ? DIAGNOSIS_UNMARKED
                                                 : DIAGNOSIS_EMPTY;
    mark.percent = PERCENT * earned / most;
    json_object_update_new(
        cells, json_pack("{so so so ss so ss*}", "student", json_lenient_string(student), "lab",
                         json_lenient_string(lab), "name", json_lenient_string(name), "state",
                         state_words[mark.state], "diagnosis",
                         json_lenient_string(format_text("%.*s", LONGEST_CELL, text ? trimmed(text) : "")),
                         "version", has_changed ? NULL : version));
    return mark;
}

void diagnoses_save(const DiagnosisSheet *sheet, const char *out) {
    if (json_object_size(sheet->rows) == 0) return;
    Words lines = {0};
    const char *line = BYTE_ORDER_MARK, *key = NULL;
    for (size_t i = 0; i < sheet->headings.count; i++)
        line = format_text("%s%s%s", line, i ? "," : "", csv_cell(sheet->headings.items[i]));
    WORDS_ADD(&lines, line);
    json_t *cells = NULL;
    json_object_foreach(sheet->rows, key, cells) {
        line = "";
        for (size_t i = 0; i < sheet->headings.count; i++) {
            line =
                format_text("%s%s%s", line, i ? "," : "", csv_cell(text_at(cells, sheet->headings.items[i])));
        }
        WORDS_ADD(&lines, line);
    }
    const char *text = join_lines(&lines, "\n");
    save_text(copy_path(out), text);
    save_text(sheet_path(out), text);
}
