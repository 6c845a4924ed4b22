#include "class/book/upload.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "class/book/scale.h"
#include "clinic/system/trouble.h"

#include <string.h>

enum { PERCENT = 100 };

#define NOT_CLEAR "it is not clear which column takes the grades of"

static const char *heading_of(const Roster *roster, int column) {
    return sheet_cell(&roster->sheet, roster->sheet.header, column);
}

/* Moodle's worksheet is for one assignment, and so is a sheet whose column of grades the instructor named. */
static int only_grade_column(const Roster *roster) {
    return roster->participant || roster->is_named[ROLE_GRADE] ? roster->columns[ROLE_GRADE] : NO_COLUMN;
}

static bool can_take_grades(const Roster *roster, int column) {
    if (only_grade_column(roster) != NO_COLUMN) return column == only_grade_column(roster);
    return *heading_of(roster, column) && !roster_describes(roster, column) &&
           !scale_of(roster, column).is_closed;
}

static bool names(const char *heading, const char *exam) {
    return strstr(format_text(" %s ", folded(heading)), format_text(" %s ", folded(exam))) != NULL;
}

CellState upload_cell_state(const char *text) {
    const char *word = squeezed(text);
    if (!*word || has_word("needsgrading inprogress readytopost", word)) return CELL_FREE;
    return has_word("ex excused exempt exempted na", word) ? CELL_EXCUSED : CELL_MARKED;
}

static bool has_marks(const Roster *roster, int column) {
    for (size_t i = 0; i < roster->people.count; i++)
        if (upload_cell_state(sheet_cell(&roster->sheet, roster->people.items[i].row, column)) == CELL_MARKED)
            return true;
    return false;
}

static _Noreturn void ask_for_column(const Roster *roster, const char *exam, const char *trouble) {
    const char *headings = NULL;
    for (int column = 0; column < sheet_width(&roster->sheet); column++)
        if (can_take_grades(roster, column))
            headings = joined(headings, ", ", format_text("\"%s\"", heading_of(roster, column)));
    fail(
        "%s: %s %s. Add --column '%s=HEADING', or --column HEADING for the mean of all. The headings are: %s",
        roster->sheet.path, trouble, exam, exam, headings ? headings : "none that can take a grade");
}

/* As "Dot Product Quiz" and "Multi-GPU Dot Product" do, though they name dot-product. */
static bool tells_of_other_work(const char *title, const char *exam, const Words *all_labs) {
    static const char *const others[] = {
        "quiz",       "exam",          "midterm",      "report",    "writeup", "write up",    "essay",
        "survey",     "reflection",    "prelab",       "pre lab",   "reading", "discussion",  "review",
        "attendance", "participation", "presentation", "diagnosis", "bonus",   "extra credit"};
    bool tells = false;
    for (size_t i = 0; i < COUNT_OF(others); i++) tells |= names(title, others[i]) && !names(exam, others[i]);
    for (size_t i = 0; i < all_labs->count; i++)
        tells |= names(title, all_labs->items[i]) && !names(exam, all_labs->items[i]);
    return tells;
}

/* The one column whose heading holds what the instructor gave, or NO_COLUMN. */
static int column_headed(const Roster *roster, const char *text, const char *exam) {
    int found = NO_COLUMN, count = 0;
    for (int column = 0; column < sheet_width(&roster->sheet); column++) {
        const char *heading = heading_of(roster, column);
        if (same_text(folded(heading), folded(text)) && !roster_describes(roster, column) &&
            !scale_of(roster, column).is_closed)
            return column;
        if (!can_take_grades(roster, column) || !names(heading, text)) continue;
        found = column;
        count++;
    }
    if (count > 1) ask_for_column(roster, exam, "several columns could take the grades of");
    return found;
}

/* The one column whose title names the exam, or NO_COLUMN. */
static int column_naming(const Roster *roster, const char *exam, const Words *all_labs) {
    int found = NO_COLUMN, count = 0, doubtful = 0;
    for (int column = 0; column < sheet_width(&roster->sheet); column++) {
        const char *title = scale_of(roster, column).title;
        bool other_stage = names(title, "tune") != ends_with(exam, "-tune");
        if (!can_take_grades(roster, column) || !names(title, exam) || other_stage) continue;
        if (tells_of_other_work(title, exam, all_labs)) {
            doubtful++;
            continue;
        }
        found = column;
        count++;
    }
    if (count > 1) ask_for_column(roster, exam, "several columns could take the grades of");
    if (count == 0 && doubtful > 0) ask_for_column(roster, exam, NOT_CLEAR);
    return found;
}

/* Of values such as "EXAM=VALUE" or "VALUE", the one for this exam, or NULL. */
static const char *value_for(const char *exam, const Words *values) {
    const char *value = NULL, *prefix = format_text("%s=", exam);
    for (size_t i = 0; i < values->count; i++) {
        if (starts_with(values->items[i], prefix))
            value = values->items[i] + strlen(prefix);
        else if (!value && !strchr(values->items[i], '='))
            value = values->items[i];
    }
    return value;
}

static int chosen_column(const Roster *roster, const char *exam, const ColumnWishes *wishes) {
    const char *heading = value_for(exam, &wishes->columns);
    if (!heading) return column_naming(roster, exam, &wishes->all_labs);
    int column = column_headed(roster, heading, exam);
    if (column == NO_COLUMN)
        ask_for_column(roster, exam, format_text("there is no column \"%s\" for", heading));
    return column;
}

static Target add_column(Roster *roster, const char *exam, const char *points) {
    Sheet *sheet = &roster->sheet;
    Target target = {sheet_width(sheet), points ? points : "100"};
    for (size_t row = sheet->header; row < sheet->rows.count; row++)
        if ((int)sheet->rows.items[row].cells.count > target.column)
            target.column = (int)sheet->rows.items[row].cells.count;
    for (size_t row = sheet->header; row < sheet->rows.count; row++)
        sheet_set(sheet, row, target.column,
                  row == sheet->header        ? csv_cell(exam)
                  : row == roster->points_row ? csv_cell(target.points)
                                              : "");
    return target;
}

/* For an exam that no heading names. A lone, empty assignment is plainly meant; among several, none is.
 * Returns NO_COLUMN where a column may be added, which of the platforms only Canvas allows. */
static int remaining_column(const Roster *roster, const ColumnWishes *wishes, const Target *targets,
                            size_t exam) {
    const Words *exams = &wishes->exams;
    int spare = NO_COLUMN, spares = 0;
    bool is_gradebook = false;
    for (int column = 0; column < sheet_width(&roster->sheet); column++) {
        bool taken = !*heading_of(roster, column);
        is_gradebook |= scale_of(roster, column).is_gradebook_s;
        for (size_t i = 0; i < exams->count; i++) taken |= targets[i].column == column;
        if (taken || !can_take_grades(roster, column)) continue;
        spare = column;
        spares++;
    }
    const char *name = exams->items[exam];
    bool is_for_one = only_grade_column(roster) != NO_COLUMN;
    if (exams->count == 1 && spares == 1 &&
        (is_for_one || (is_gradebook && !has_marks(roster, spare) &&
                        !tells_of_other_work(scale_of(roster, spare).title, name, &wishes->all_labs))))
        return spare;
    bool may_add = !is_gradebook || (roster->points_row && (spares == 0 || ends_with(name, "-tune")));
    if (is_for_one || roster->participant || !may_add) ask_for_column(roster, name, NOT_CLEAR);
    return NO_COLUMN;
}

static const char *points_of(const Roster *roster, const Enrolled *person, Target target) {
    return target.points ? target.points
                         : sheet_cell(&roster->sheet, person->row, roster->columns[ROLE_POINTS]);
}

static double number_in(const char *text) {
    double number = 0;
    return read_number(text, &number) ? number : 0;
}

/* The roster must say what the column is out of, or else the instructor. Only an empty column under the
 * exam's bare name needs neither, since it is the one that would have been added. */
static Target with_scale(const Roster *roster, int column, const char *exam, const char *given) {
    const Sheet *sheet = &roster->sheet;
    Scale scale = scale_of(roster, column);
    Target target = {column, scale.points};
    if (!target.points && (roster->columns[ROLE_POINTS] == NO_COLUMN || scale.is_gradebook_s)) {
        bool is_ours = same_text(folded(heading_of(roster, column)), folded(exam)) && !scale.is_gradebook_s &&
                       !has_marks(roster, column);
        target.points = given ? given : is_ours ? "100" : NULL;
        if (!target.points)
            fail("%s does not say how many points \"%s\" is out of. Add --points N, or --points %s=N",
                 sheet->path, heading_of(roster, column), exam);
    }
    for (const Enrolled *one = roster->people.items; one < roster->people.items + roster->people.count;
         one++) {
        const char *points = points_of(roster, one, target);
        if (number_in(points) == 0)
            fail("%s:%zu: the most points must be a number, not \"%s\"", sheet->path,
                 sheet->rows.items[one->row].line, points);
        if (given && number_in(given) != number_in(points))
            fail(
                "%s says that \"%s\" is out of %s, but --points says %s. To go by the roster: --unset points",
                sheet->path, heading_of(roster, column), points, given);
    }
    return target;
}

static void require_known_exams(const char *option, const Words *values, const Words *exams) {
    for (size_t i = 0; i < values->count; i++) {
        bool known = !strchr(values->items[i], '=');
        for (size_t j = 0; j < exams->count; j++)
            known |= starts_with(values->items[i], format_text("%s=", exams->items[j]));
        if (!known)
            fail("--%s %s names no lab that is being graded. If it is an earlier run's: --unset %s", option,
                 values->items[i], option);
    }
}

Target *upload_targets(Roster *roster, const ColumnWishes *wishes) {
    const Words *exams = &wishes->exams, *points = &wishes->points;
    require_known_exams("column", &wishes->columns, exams);
    require_known_exams("points", points, exams);
    if (roster->participant && SHEET_COLUMN(&roster->sheet, "scale") != NO_COLUMN)
        fail("%s: this assignment is graded on a scale. In Moodle, give it points instead",
             roster->sheet.path);
    Target *targets = allocate(exams->count, sizeof *targets);
    for (size_t i = 0; i < exams->count; i++)
        targets[i].column = chosen_column(roster, exams->items[i], wishes);
    for (size_t i = 0; i < exams->count; i++) {
        const char *exam = exams->items[i], *given = value_for(exam, points);
        if (given && number_in(given) == 0) fail("--points takes a number above 0, not \"%s\"", given);
        int column =
            targets[i].column == NO_COLUMN ? remaining_column(roster, wishes, targets, i) : targets[i].column;
        targets[i] =
            column == NO_COLUMN ? add_column(roster, exam, given) : with_scale(roster, column, exam, given);
    }
    return targets;
}

const char *upload_grade(const Roster *roster, const Enrolled *person, Target target, double percent) {
    const char *most = points_of(roster, person, target);
    char *text = number_text(percent * number_in(most) / PERCENT), *point = strchr(text, '.');
    const char *comma = strchr(most, ',');
    if (point && comma && !strchr(comma, '.')) *point = ',';
    return text;
}

void upload_set(Roster *roster, const Enrolled *person, Target target, double percent) {
    const char *text = upload_grade(roster, person, target, percent);
    bool needs_quotes = strchr(text, roster->sheet.separator);
    sheet_set(&roster->sheet, person->row, target.column, needs_quotes ? csv_cell(text) : text);
}
