#include "class/book/upload.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "system/trouble.h"

#include <string.h>

enum { PERCENT = 100 };

static const char *heading_of(const Sheet *sheet, int column) {
    return sheet_cell(sheet, sheet->header, column);
}

static int moodle_grade_column(const Sheet *sheet) {
    return SHEET_COLUMN(sheet, "identifier") == NO_COLUMN ? NO_COLUMN : SHEET_COLUMN(sheet, "grade");
}

static bool can_take_grades(const Roster *roster, int column) {
    const Sheet *sheet = &roster->sheet;
    if (moodle_grade_column(sheet) != NO_COLUMN) return column == moodle_grade_column(sheet);
    double points = 0;
    return *heading_of(sheet, column) && !roster_describes(roster, column) &&
           (!roster->points_row || read_number(sheet_cell(sheet, roster->points_row, column), &points));
}

static bool names(const char *heading, const char *exam) {
    return strstr(format_text(" %s ", folded(heading)), format_text(" %s ", folded(exam))) != NULL;
}

static bool is_empty(const Roster *roster, int column) {
    for (size_t i = 0; i < roster->people.count; i++)
        if (*sheet_cell(&roster->sheet, roster->people.items[i].row, column)) return false;
    return true;
}

static _Noreturn void ask_for_column(const Roster *roster, const char *exam, const char *trouble) {
    const char *headings = NULL;
    for (int column = 0; column < sheet_width(&roster->sheet); column++)
        if (can_take_grades(roster, column))
            headings = joined(headings, ", ", format_text("\"%s\"", heading_of(&roster->sheet, column)));
    fail(
        "%s: %s %s. Add --column '%s=HEADING', or --column HEADING for the mean of all. The headings are: %s",
        roster->sheet.path, trouble, exam, exam, headings ? headings : "none that can take a grade");
}

/* The one column whose heading names `text`, or NO_COLUMN. */
static int column_naming(const Roster *roster, const char *text, const char *exam) {
    int found = NO_COLUMN, count = 0;
    for (int column = 0; column < sheet_width(&roster->sheet); column++) {
        const char *heading = heading_of(&roster->sheet, column);
        if (text != exam && same_text(folded(heading), folded(text)) && !roster_describes(roster, column))
            return column;
        bool other_stage = text == exam && names(heading, "tune") != ends_with(exam, "-tune");
        if (!can_take_grades(roster, column) || !names(heading, text) || other_stage) continue;
        found = column;
        count++;
    }
    if (count > 1) ask_for_column(roster, exam, "several columns could take the grades of");
    return found;
}

static int chosen_column(const Roster *roster, const char *exam, const Words *choices) {
    const char *heading = NULL, *prefix = format_text("%s=", exam);
    for (size_t i = 0; i < choices->count; i++) {
        if (starts_with(choices->items[i], prefix)) heading = choices->items[i] + strlen(prefix);
        if (!heading && !strchr(choices->items[i], '=')) heading = choices->items[i];
    }
    int column = column_naming(roster, heading ? heading : exam, exam);
    if (heading && column == NO_COLUMN)
        ask_for_column(roster, exam, format_text("there is no column \"%s\" for", heading));
    return column;
}

static int add_column(Roster *roster, const char *exam) {
    Sheet *sheet = &roster->sheet;
    int column = sheet_width(sheet);
    for (size_t row = sheet->header; row < sheet->rows.count; row++)
        if ((int)sheet->rows.items[row].cells.count > column)
            column = (int)sheet->rows.items[row].cells.count;
    for (size_t row = sheet->header; row < sheet->rows.count; row++)
        sheet_set(sheet, row, column,
                  row == sheet->header        ? csv_cell(exam)
                  : row == roster->points_row ? "100"
                                              : "");
    return column;
}

/* For an exam that no heading names. A lone, empty assignment is plainly meant; among several, none is. */
static int remaining_column(Roster *roster, const Words *exams, const int *columns, size_t exam) {
    int spare = NO_COLUMN, spares = 0;
    for (int column = 0; column < sheet_width(&roster->sheet); column++) {
        bool taken = false;
        for (size_t i = 0; i < exams->count; i++) taken |= columns[i] == column;
        if (taken || !can_take_grades(roster, column)) continue;
        spare = column;
        spares++;
    }
    const char *name = exams->items[exam];
    bool is_moodle = moodle_grade_column(&roster->sheet) != NO_COLUMN;
    if (exams->count == 1 && spares == 1 && (is_moodle || (roster->points_row && is_empty(roster, spare))))
        return spare;
    if (is_moodle || (roster->points_row && spares > 0 && !ends_with(name, "-tune")))
        ask_for_column(roster, name, "it is not clear which column takes the grades of");
    return add_column(roster, name);
}

static const char *most_points(const Roster *roster, const Enrolled *person, int column) {
    const Sheet *sheet = &roster->sheet;
    if (roster->points_row) return sheet_cell(sheet, roster->points_row, column);
    return sheet_cell(sheet, person->row, SHEET_COLUMN(sheet, "maximum grade"));
}

int *upload_columns(Roster *roster, const Words *exams, const Words *choices) {
    for (size_t i = 0; i < choices->count; i++) {
        bool known = !strchr(choices->items[i], '=');
        for (size_t j = 0; j < exams->count; j++)
            known |= starts_with(choices->items[i], format_text("%s=", exams->items[j]));
        if (!known) fail("--column %s names no lab that is being graded", choices->items[i]);
    }
    if (moodle_grade_column(&roster->sheet) != NO_COLUMN &&
        SHEET_COLUMN(&roster->sheet, "scale") != NO_COLUMN)
        fail("%s: this assignment is graded on a scale. In Moodle, give it points instead",
             roster->sheet.path);
    int *columns = allocate(exams->count, sizeof *columns);
    for (size_t i = 0; i < exams->count; i++) columns[i] = chosen_column(roster, exams->items[i], choices);
    for (size_t i = 0; i < exams->count; i++)
        if (columns[i] == NO_COLUMN) columns[i] = remaining_column(roster, exams, columns, i);
    return columns;
}

void upload_set(Roster *roster, const Enrolled *person, int column, double percent) {
    const char *most = most_points(roster, person, column);
    double points = PERCENT;
    if (*most && !read_number(most, &points))
        fail("%s: the most points must be a number, not \"%s\"", roster->sheet.path, most);
    char *text = number_text(percent * points / PERCENT), *point = strchr(text, '.');
    if (point && strchr(most, ',')) *point = ',';
    bool needs_quotes = strchr(text, roster->sheet.separator);
    sheet_set(&roster->sheet, person->row, column, needs_quotes ? csv_cell(text) : text);
}
