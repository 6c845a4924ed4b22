#include "class/book/roster.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/moment.h"
#include "class/basics/text.h"
#include "system/pattern.h"
#include "system/trouble.h"

#include <string.h>

#define ID_HEADINGS                                                                                          \
    "identifier", "id", "student id", "sid", "username", "sis login id", "sis user id", "id number",         \
        "login", "email address", "email"
#define NAME_HEADINGS "full name", "name", "student name", "student"
#define EXTENSION_HEADINGS "extension", "extension due date", "deadline", "due date"
#define SUBMITTED_HEADINGS "last modified submission", "submitted", "submission time"

static const char *const id_headings[] = {ID_HEADINGS, "student", NULL};
static const char *const header_marks[] = {ID_HEADINGS, NAME_HEADINGS, NULL};
static const char *const describing[] = {ID_HEADINGS,
                                         NAME_HEADINGS,
                                         EXTENSION_HEADINGS,
                                         SUBMITTED_HEADINGS,
                                         "first name",
                                         "last name",
                                         "surname",
                                         "section",
                                         "integration id",
                                         "root account",
                                         "group",
                                         "status",
                                         "notes",
                                         "institution",
                                         "department",
                                         NULL};

bool roster_describes(const Roster *roster, int column) {
    const char *heading = folded(sheet_cell(&roster->sheet, roster->sheet.header, column));
    for (const char *const *known = describing; *known; known++)
        if (same_text(*known, heading)) return true;
    return false;
}

/* Moodle writes "Participant 1234". */
static const char *id_in(const Sheet *sheet, size_t row, const char *heading) {
    const char *text = csv_unguarded(sheet_cell(sheet, row, SHEET_COLUMN(sheet, heading)));
    Match match;
    bool numbered = same_text(heading, "identifier") && pattern_find("^Participant *([0-9]+)$", text, &match);
    return valid_text(numbered ? match.group[1] : text);
}

static const char *name_in(const Sheet *sheet, size_t row) {
    const char *name = sheet_cell(sheet, row, SHEET_COLUMN(sheet, NAME_HEADINGS));
    if (!*name)
        name = joined(sheet_cell(sheet, row, SHEET_COLUMN(sheet, "first name")), " ",
                      sheet_cell(sheet, row, SHEET_COLUMN(sheet, "last name", "surname")));
    return valid_text(trimmed(csv_unguarded(name)));
}

static bool is_blank(const char *text) { return !*text || same_text(text, "-"); }

static Moment moment_in(const Sheet *sheet, size_t row, int column, const char *or_else) {
    const char *text = sheet_cell(sheet, row, column);
    Moment moment = {0};
    if (!is_blank(text) && !moment_read(text, &moment))
        fail("%s:%zu: cannot tell what \"%s\" means under \"%s\". Write a time such as " MOMENT_EXAMPLE "%s",
             sheet->path, sheet->rows.items[row].line, text, sheet_cell(sheet, sheet->header, column),
             or_else);
    return moment;
}

static void read_extension(const Sheet *sheet, Enrolled *person) {
    static const char *const headings[] = {EXTENSION_HEADINGS};
    for (size_t i = 0; i < COUNT_OF(headings) && !person->due && person->more_days == 0; i++) {
        int column = SHEET_COLUMN(sheet, headings[i]);
        Match days;
        /* Three digits at most, since a spreadsheet may turn a date into a count of five. */
        if (pattern_find("^\\+?([0-9]{1,3}([.,][0-9]{1,2})?) *(d|days?)?$",
                         sheet_cell(sheet, person->row, column), &days))
            read_number(days.group[1], &person->more_days);
        else
            person->due = moment_in(sheet, person->row, column, ", or a number of days").last;
    }
}

Roster roster_open(const char *path) {
    Roster roster = {.sheet = sheet_open(path, header_marks)};
    const Sheet *sheet = &roster.sheet;
    int submitted = SHEET_COLUMN(sheet, SUBMITTED_HEADINGS);
    for (size_t row = sheet->header + 1; row < sheet->rows.count; row++) {
        Enrolled person = {.row = row, .id = "", .name = name_in(sheet, row)};
        if (same_text(folded(person.name), "points possible")) {
            roster.points_row = row;
            continue;
        }
        for (const char *const *heading = id_headings; *heading && !*person.id; heading++)
            person.id = id_in(sheet, row, *heading);
        if (!*person.id) person.id = person.name;
        if (!*folded(person.id)) continue; /* an empty row, or only a rule or a fence */
        read_extension(sheet, &person);
        person.submitted = moment_in(sheet, row, submitted, "").first;
        LIST_ADD(roster.people, person);
    }
    if (roster.people.count == 0) fail("%s lists no students", path);
    return roster;
}

typedef struct {
    Roster *roster;
    const Download *download;
    bool *placed; /* for each student */
} Matching;

enum { SEVERAL = -1 };

static void index_key(json_t *index, const char *key, size_t place) {
    if (*key)
        json_object_set_new(index, key,
                            json_integer(json_object_get(index, key) ? SEVERAL : (json_int_t)place));
}

/* `heading` is NULL to match by name. */
static void match_by(Matching *matching, const char *heading, bool by_email) {
    Roster *roster = matching->roster;
    json_t *rows = json_object(), *students = json_object(), *student = NULL;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Enrolled *person = &roster->people.items[i];
        index_key(
            rows,
            heading ? folded_id(id_in(&roster->sheet, person->row, heading)) : folded_name(person->name), i);
    }
    for (size_t i = 0; i < matching->download->students.count; i++) {
        const Student *one = &matching->download->students.items[i];
        const char *id = by_email ? one->email : one->id;
        if (!matching->placed[i] && id)
            index_key(students, heading ? folded_id(id) : folded_name(*one->name ? one->name : id), i);
    }
    const char *key = NULL;
    json_object_foreach(students, key, student) {
        json_int_t row = json_object_get(rows, key) ? (json_int_t)number_at(rows, key) : SEVERAL;
        if (row == SEVERAL || json_integer_value(student) == SEVERAL || roster->people.items[row].student)
            continue;
        roster->people.items[row].student = &matching->download->students.items[json_integer_value(student)];
        matching->placed[json_integer_value(student)] = true;
    }
}

/* A platform's own number means nothing in another column, and where its column is there, nothing else
 * counts. */
void roster_match(Roster *roster, const Download *download) {
    Matching matching = {roster, download, allocate(download->students.count + 1, sizeof(bool))};
    const char *own = download->layout == LAYOUT_CANVAS   ? "id"
                      : download->layout == LAYOUT_MOODLE ? "identifier"
                                                          : NULL;
    if (own && SHEET_COLUMN(&roster->sheet, own) != NO_COLUMN &&
        (roster->points_row || download->layout == LAYOUT_MOODLE)) {
        match_by(&matching, own, false);
        return;
    }
    static const char *const chosen_by_people[] = {"student id",   "sid",           "username",
                                                   "sis login id", "sis user id",   "id number",
                                                   "login",        "email address", "email"};
    for (size_t i = 0; i < COUNT_OF(chosen_by_people) && !own; i++)
        match_by(&matching, chosen_by_people[i], false);
    match_by(&matching, "email address", true);
    match_by(&matching, "email", true);
    match_by(&matching, "sis login id", true);
    bool numbers_are_canvas = roster->points_row && download->layout != LAYOUT_FOLDERS;
    if (!numbers_are_canvas) match_by(&matching, "id", false);
    if (download->layout == LAYOUT_FOLDERS) match_by(&matching, "identifier", false);
    match_by(&matching, "student", false);
    match_by(&matching, NULL, false);
}
