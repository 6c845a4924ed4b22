#include "class/book/scale.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <string.h>

#define NUMBER "([0-9]+[.,]?[0-9]*)"

static const char *as_points(const char *text) {
    double points = 0;
    return read_number(text, &points) && points > 0 ? trimmed(text) : NULL;
}

/* "TITLE [Total Pts: 20 Score] |7003". The last word says how grades are shown, and only a score is surely
 * read back as points. A total has "up to" before its number. */
static bool read_blackboard(const char *heading, Scale *scale) {
    Match match;
    if (!pattern_find("^(.*)\\[([^]:[]+): *([^]0-9]*)" NUMBER " *([^]]*)\\] *(\\| *[0-9]+)?$", heading,
                      &match) ||
        !(*match.group[6] || same_text(match.group[2], "total pts")))
        return false;
    const char *shown = match.group[5];
    *scale = (Scale){.title = trimmed(match.group[1]),
                     .points = !*shown || same_text(shown, "score") ? as_points(match.group[4]) : NULL,
                     .is_gradebook_s = true,
                     .is_closed = *match.group[3] || same_text(shown, "text")};
    return true;
}

/* "TITLE Points Grade <Numeric MaxPoints:20 Weight:10>" */
static bool read_brightspace(const Roster *roster, const char *heading, Scale *scale) {
    Match match;
    if (pattern_find("^(.*) points grade *<numeric maxpoints: *" NUMBER "[ >]", heading, &match)) {
        *scale = (Scale){trimmed(match.group[1]), as_points(match.group[2]), true, false};
        return true;
    }
    if (SHEET_COLUMN(&roster->sheet, "end of line indicator") == NO_COLUMN) return false;
    bool takes_points = pattern_find("^(.*) points grade$", heading, &match);
    *scale = (Scale){takes_points ? trimmed(match.group[1]) : heading, NULL, true, !takes_points};
    return true;
}

/* "Lab 3 (20 points)", "Lab 3 /20", "Lab 3, out of 20" or "Lab 3 (%)", as people head a sheet of their own.
 */
static const char *points_in_words(const char *heading) {
    Match match;
    if (pattern_find("[([] *" NUMBER " *(pts?|points|marks)\\.? *[])]$", heading, &match))
        return as_points(match.group[1]);
    if (pattern_find("([a-z ([]/|out of|max\\.?) *" NUMBER " *[])]?$", heading, &match))
        return as_points(match.group[2]);
    return ends_with(heading, "(%)") ? "100" : NULL;
}

Scale scale_of(const Roster *roster, int column) {
    const Sheet *sheet = &roster->sheet;
    const char *heading = caseless(sheet_cell(sheet, sheet->header, column));
    Scale scale = {.title = heading};
    Match match;
    if (read_blackboard(heading, &scale) || read_brightspace(roster, heading, &scale)) return scale;
    /* The number in a heading of Canvas's is the assignment's id. */
    bool is_canvas_s = pattern_find("^(.*) \\([0-9]+\\)$", heading, &match);
    if (is_canvas_s) scale.title = trimmed(match.group[1]);
    if (!roster->points_row) {
        scale.points = points_in_words(heading);
        scale.is_gradebook_s = is_canvas_s && SHEET_COLUMN(sheet, "sis login id") != NO_COLUMN;
        return scale;
    }
    const char *points = sheet_cell(sheet, roster->points_row, column);
    scale.points = as_points(points);
    scale.is_gradebook_s = true;
    scale.is_closed = !isdigit((unsigned char)*points) && (*points || !is_canvas_s);
    return scale;
}
