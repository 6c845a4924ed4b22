#include "class/book/roster.h"

#include "base/text.h"
#include "class/basics/moment.h"
#include "class/basics/text.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <ctype.h>
#include <string.h>

#define HEADINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Moodle's worksheet has this many columns at the least. */
enum { WORKSHEET_WIDTH = 7 };

static const struct {
    const char *word;
    const char *const *headings; /* folded */
} roles[ROLE_COUNT] = {
    [ROLE_ID] = {"id", HEADINGS("identifier", "roster identifier", "id", "canvas user id", "student id",
                                "sid", "username", "orgdefinedid", "org defined id", "sis login id",
                                "sis user id", "id number", "login", "login id", "user id", "email address",
                                "email", "github username", "anonymous id")},
    [ROLE_NAME] = {"name", HEADINGS("full name", "name", "student name", "student")},
    [ROLE_FIRST_NAME] = {"first-name", HEADINGS("first name", "given name")},
    [ROLE_LAST_NAME] = {"last-name", HEADINGS("last name", "surname", "family name")},
    [ROLE_GROUP] = {"group", HEADINGS("group", "team", "group name", "team name")},
    [ROLE_GRADE] = {"grade", HEADINGS("grade")},
    [ROLE_POINTS] = {"points",
                     HEADINGS("maximum grade", "max points", "maximum points", "points possible", "out of")},
    [ROLE_SUBMITTED] = {"submitted", HEADINGS("last modified submission", "submitted", "submission time",
                                              "submission timestamp")},
    [ROLE_STATUS] = {"status", HEADINGS("status")},
    [ROLE_EXTENSION] = {"extension", HEADINGS("extension", "extension due date", "deadline", "due date")},
    [ROLE_COMMENTS] = {"comments", HEADINGS("feedback comments")},
};

static const char *const *const other_facts =
    HEADINGS("section", "sections", "integration id", "root account", "notes", "institution", "department",
             "last access", "availability", "child course id", "end of line indicator", "github id",
             "student repository name", "student repository url", "assignment name", "assignment url",
             "starter code url");

static const char *heading_of(const Roster *roster, int column) {
    return sheet_cell(&roster->sheet, roster->sheet.header, column);
}

static const char *cell_for(const Roster *roster, size_t row, Role role) {
    return sheet_cell(&roster->sheet, row, roster->columns[role]);
}

static bool is_headed(const Roster *roster, int column, const char *const *headings) {
    for (; *headings; headings++)
        if (same_text(squeezed(*headings), squeezed(heading_of(roster, column)))) return true;
    return false;
}

bool roster_describes(const Roster *roster, int column) {
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (role != ROLE_GRADE &&
            (roster->columns[role] == column || is_headed(roster, column, roles[role].headings)))
            return true;
    return is_headed(roster, column, other_facts);
}

static const char *all_roles(void) {
    const char *words = NULL;
    for (Role role = 0; role < ROLE_COUNT; role++) words = joined(words, ", ", roles[role].word);
    return words;
}

static const char *all_headings(const Roster *roster) {
    const char *headings = NULL;
    for (int column = 0; column < sheet_width(&roster->sheet); column++)
        headings = joined(headings, ", ", format_text("\"%s\"", valid_text(heading_of(roster, column))));
    return headings;
}

/* For each role, the heading that the instructor gave it, or NULL. */
static const char **named_headings(const Words *headings) {
    const char **named = allocate(ROLE_COUNT, sizeof *named);
    for (size_t i = 0; i < headings->count; i++) {
        Role role = 0;
        while (role < ROLE_COUNT && !starts_with(headings->items[i], format_text("%s=", roles[role].word)))
            role++;
        if (role == ROLE_COUNT)
            fail("--heading takes ROLE=HEADING, not \"%s\". The roles are: %s", headings->items[i],
                 all_roles());
        named[role] = strchr(headings->items[i], '=') + 1;
    }
    return named;
}

static Sheet open_sheet(const char *path, const char *const *named) {
    Words marks = {0};
    for (Role role = ROLE_ID; role <= ROLE_NAME; role++) {
        if (named[role] && *named[role]) WORDS_ADD(&marks, folded(named[role]));
        words_add(&marks, roles[role].headings);
    }
    LIST_ADD(marks, NULL);
    return sheet_open(path, marks.items,
                      format_text("If its headings are in another language, name the columns, beginning with "
                                  "--heading 'id=HEADING'. The roles are: %s",
                                  all_roles()));
}

static void find_columns(Roster *roster, const char *const *named) {
    const Sheet *sheet = &roster->sheet;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        roster->is_named[role] = named[role];
        roster->columns[role] = !named[role]   ? sheet_column(sheet, roles[role].headings)
                                : *named[role] ? SHEET_COLUMN(sheet, folded(named[role]))
                                               : NO_COLUMN;
        if (named[role] && *named[role] && roster->columns[role] == NO_COLUMN)
            fail("%s has no column \"%s\", which --heading names. Its headings are: %s", sheet->path,
                 named[role], all_headings(roster));
    }
    if (roster->columns[ROLE_ID] != NO_COLUMN) LIST_ADD(roster->id_columns, roster->columns[ROLE_ID]);
    for (const char *const *heading = roles[ROLE_ID].headings; *heading; heading++) {
        int column = SHEET_COLUMN(sheet, *heading);
        if (column != NO_COLUMN && column != roster->columns[ROLE_ID]) LIST_ADD(roster->id_columns, column);
    }
    if (SHEET_COLUMN(sheet, "student") != NO_COLUMN)
        LIST_ADD(roster->id_columns, SHEET_COLUMN(sheet, "student"));
}

/* In any language, the worksheet has a word and a number for each student, and the most points beside it. */
static const char *participant_word(const Roster *roster) {
    const Sheet *sheet = &roster->sheet;
    bool is_english = is_headed(roster, roster->columns[ROLE_ID], HEADINGS("identifier"));
    for (size_t row = sheet->header + 1; row < sheet->rows.count; row++) {
        Match match;
        if (!*folded(cell_for(roster, row, ROLE_ID))) continue;
        if (!pattern_find("^([^0-9]{4,})[0-9]+$", cell_for(roster, row, ROLE_ID), &match)) return NULL;
        bool has_points = false;
        for (int column = 0; column < sheet_width(sheet); column++)
            has_points |= pattern_find("^[0-9]+([.,][0-9]+)?$", sheet_cell(sheet, row, column), NULL);
        bool is_worksheet = same_text(folded(match.group[1]), "participant") ||
                            (!is_english && has_points && sheet_width(sheet) >= WORKSHEET_WIDTH &&
                             !strstr(folded(match.group[1]), "student"));
        return is_worksheet ? trimmed(match.group[1]) : NULL;
    }
    return NULL;
}

/* Without these, a team's number could pass for a student's, and a time or an extension would go unread. */
static void require_worksheet_columns(const Roster *roster, bool is_timed) {
    static const Role needed[] = {ROLE_NAME, ROLE_GRADE, ROLE_POINTS, ROLE_SUBMITTED, ROLE_STATUS};
    const char *missing = NULL;
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (roster->columns[needed[i]] == NO_COLUMN && !roster->is_named[needed[i]] &&
            (is_timed || needed[i] < ROLE_SUBMITTED))
            missing = joined(missing, " ", format_text("--heading '%s=HEADING'", roles[needed[i]].word));
    if (missing)
        fail(
            "%s is a Moodle worksheet whose headings are not in English. Name its columns:\n  %s\nFor teams, "
            "add --heading 'group=HEADING'. Leave HEADING empty where there is no such column. The headings "
            "are: %s",
            roster->sheet.path, missing, all_headings(roster));
}

const char *roster_id_in(const Roster *roster, size_t row, int column) {
    const char *text = csv_unguarded(sheet_cell(&roster->sheet, row, column));
    if (roster->participant && column == roster->columns[ROLE_ID]) text += strcspn(text, "0123456789");
    return valid_text(whole_id(text + (*text == '#')));
}

static const char *name_in(const Roster *roster, size_t row) {
    const char *name = cell_for(roster, row, ROLE_NAME);
    if (!*name)
        name = joined(cell_for(roster, row, ROLE_FIRST_NAME), " ", cell_for(roster, row, ROLE_LAST_NAME));
    return valid_text(trimmed(csv_unguarded(name)));
}

static bool is_blank(const char *text) { return !*text || same_text(text, "-"); }

static _Noreturn void ask_for_time(const Roster *roster, size_t row, int column, const char *or_else) {
    const Sheet *sheet = &roster->sheet;
    fail("%s:%zu: cannot tell what \"%s\" means under \"%s\". Write a time such as " MOMENT_EXAMPLE "%s",
         sheet->path, sheet->rows.items[row].line, sheet_cell(sheet, row, column), heading_of(roster, column),
         or_else);
}

static void read_extension(const Roster *roster, Enrolled *person, int column) {
    const char *text = sheet_cell(&roster->sheet, person->row, column);
    Match days;
    Moment due = {0};
    if (person->due || person->more_days > 0 || is_blank(text)) return;
    /* Three digits at most, since a spreadsheet may turn a date into a count of five. */
    if (pattern_find("^\\+?([0-9]{1,3}([.,][0-9]{1,2})?) *(d|days?)?$", text, &days))
        read_number(days.group[1], &person->more_days);
    else if (!moment_read(text, &due))
        ask_for_time(roster, person->row, column, ", or a number of days");
    person->due = due.last;
}

/* The only date that Moodle writes into a status is that of an extension. */
static void read_status(const Roster *roster, Enrolled *person, bool is_timed) {
    const char *status = cell_for(roster, person->row, ROLE_STATUS), *date = strstr(status, ": ");
    bool is_moodle_s = roster->participant || strcasestr(status, "extension");
    Moment due = {0};
    if (person->due || person->more_days > 0 || !is_moodle_s || !pattern_find("\\b[0-9]{4}\\b", status, NULL))
        return;
    if ((date && moment_read(date + 1, &due)) || moment_find(status, &due))
        person->due = due.last;
    else if (is_timed)
        ask_for_time(roster, person->row, roster->columns[ROLE_STATUS], " in a column \"Extension\"");
}

/* The instructor's own column comes first, then Moodle's extension, and last the date that it extends. */
static void read_times(const Roster *roster, Enrolled *person, bool is_timed) {
    bool is_named = roster->is_named[ROLE_EXTENSION];
    read_extension(roster, person,
                   is_named ? roster->columns[ROLE_EXTENSION] : SHEET_COLUMN(&roster->sheet, "extension"));
    read_status(roster, person, is_timed);
    for (const char *const *heading = roles[ROLE_EXTENSION].headings; *heading && !is_named; heading++)
        read_extension(roster, person, SHEET_COLUMN(&roster->sheet, *heading));
    const char *text = cell_for(roster, person->row, ROLE_SUBMITTED);
    Moment submitted = {0};
    if (moment_read(text, &submitted))
        person->submitted = submitted.first;
    else if (!is_blank(text) && (is_timed || person->due))
        ask_for_time(roster, person->row, roster->columns[ROLE_SUBMITTED], "");
}

/* Canvas's row has no id. In another language, it is known by its numbers under the assignments,
 * and by what Canvas alone has: SIS ids, or totals that are "(read only)". */
static bool is_points_row(const Roster *roster, size_t row) {
    const Sheet *sheet = &roster->sheet;
    bool has_points = false, is_canvas_s = false;
    for (int column = 0; column < sheet_width(sheet); column++) {
        const char *cell = sheet_cell(sheet, row, column);
        if (same_text(folded(cell), "points possible")) return true;
        has_points |=
            pattern_find("\\([0-9]+\\)$", heading_of(roster, column), NULL) && isdigit((unsigned char)*cell);
        is_canvas_s |=
            has_word(folded(heading_of(roster, column)), "sis") || (*cell == '(' && ends_with(cell, ")"));
    }
    return has_points && roster->columns[ROLE_ID] != NO_COLUMN && !*cell_for(roster, row, ROLE_ID) &&
           is_canvas_s;
}

Roster roster_open(const char *path, const Words *headings, bool is_timed) {
    const char **named = named_headings(headings);
    Roster roster = {.sheet = open_sheet(path, named)};
    const Sheet *sheet = &roster.sheet;
    find_columns(&roster, named);
    roster.participant = participant_word(&roster);
    if (roster.participant && !is_headed(&roster, roster.columns[ROLE_ID], HEADINGS("identifier")))
        require_worksheet_columns(&roster, is_timed);
    for (size_t row = sheet->header + 1; row < sheet->rows.count; row++) {
        if (!roster.points_row &&
            (roster.people.count == 0 ? is_points_row(&roster, row)
                                      : strcasestr(sheet_cell(sheet, row, 0), "points possible") != NULL)) {
            roster.points_row = row;
            continue;
        }
        const char *group = cell_for(&roster, row, ROLE_GROUP);
        Enrolled person = {.row = row,
                           .id = "",
                           .name = name_in(&roster, row),
                           .group = is_blank(group) ? "" : valid_text(group)};
        for (size_t i = 0; i < roster.id_columns.count && !*person.id; i++)
            person.id = roster_id_in(&roster, row, roster.id_columns.items[i]);
        if (!*person.id) person.id = person.name;
        if (!*folded(person.id)) continue; /* an empty row, or only a rule or a fence */
        read_times(&roster, &person, is_timed);
        LIST_ADD(roster.people, person);
    }
    if (roster.people.count == 0) fail("%s lists no students", path);
    return roster;
}

/* Canvas calls the same ids by other names in its export of groups. */
static int column_like(const Roster *roster, const char *heading) {
    static const char *const same[][2] = {
        {"canvas user id", "id"}, {"login id", "sis login id"}, {"user id", "sis user id"}};
    for (size_t i = 0; i < COUNT_OF(same) && roster->points_row; i++)
        if (same_text(heading, same[i][0])) return SHEET_COLUMN(&roster->sheet, same[i][1]);
    return SHEET_COLUMN(&roster->sheet, heading);
}

void roster_add_groups(Roster *roster, const char *path) {
    Roster groups = roster_open(path, &(Words){0}, false);
    if (groups.columns[ROLE_GROUP] == NO_COLUMN) fail("%s needs a column \"Group\"", path);
    int own = NO_COLUMN, theirs = NO_COLUMN;
    for (size_t i = 0; i < groups.id_columns.count && own == NO_COLUMN; i++) {
        theirs = groups.id_columns.items[i];
        own = column_like(roster, folded(heading_of(&groups, theirs)));
    }
    if (own == NO_COLUMN) fail("%s has no column of ids that %s has too", path, roster->sheet.path);
    json_t *group_of = json_object();
    for (const Enrolled *one = groups.people.items; one < groups.people.items + groups.people.count; one++) {
        const char *key = folded_id(roster_id_in(&groups, one->row, theirs));
        const char *other = json_string_value(json_object_get(group_of, key));
        if (other && *one->group && !same_text(other, one->group))
            fail("%s:%zu: %s is in two groups", path, groups.sheet.rows.items[one->row].line, one->id);
        if (*key && *one->group) json_object_set_new(group_of, key, json_string(one->group));
    }
    for (Enrolled *one = roster->people.items; one < roster->people.items + roster->people.count; one++) {
        const json_t *group = json_object_get(group_of, folded_id(roster_id_in(roster, one->row, own)));
        if (group) one->group = json_string_value(group);
    }
}
