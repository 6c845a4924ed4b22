/* The instructor's list of the class: a platform's export, or any sheet with a column of ids. It says who is
 * enrolled, in which team and with what extension, and it goes back with the grades in it. */
#ifndef CLINIC_CLASS_BOOK_ROSTER_H
#define CLINIC_CLASS_BOOK_ROSTER_H

#include "class/basics/sheet.h"

#include <time.h>

/* What a column can be for. Each has its English headings, and --heading gives it another. */
typedef enum {
    ROLE_ID,
    ROLE_NAME,
    ROLE_FIRST_NAME,
    ROLE_LAST_NAME,
    ROLE_GROUP,
    ROLE_GRADE,
    ROLE_POINTS,
    ROLE_SUBMITTED,
    ROLE_STATUS,
    ROLE_EXTENSION,
    ROLE_COMMENTS,
    ROLE_COUNT
} Role;

typedef struct {
    size_t row;
    const char *id, *name, *group; /* the last two may be empty */
    time_t due;                    /* the student's own deadline, or 0 */
    double more_days;              /* or an extension of the common one */
    time_t submitted;              /* 0 if the roster does not say */
} Enrolled;

typedef struct {
    Sheet sheet;
    int columns[ROLE_COUNT];   /* or NO_COLUMN */
    bool is_named[ROLE_COUNT]; /* by the instructor */
    LIST(int) id_columns;      /* every column that tells students apart, ROLE_ID's first */
    LIST(Enrolled) people;
    size_t points_row;       /* Canvas's "Points Possible", or 0 */
    const char *participant; /* the word before each number in Moodle's worksheet; otherwise NULL */
} Roster;

/* `headings` are the values of --heading, as "ROLE=HEADING". With `is_timed`, lateness counts, so every time
 * in the roster must be understood. */
Roster roster_open(const char *path, const Words *headings, bool is_timed);
/* Takes each student's group from another sheet, such as Canvas's export of a group set. */
void roster_add_groups(Roster *roster, const char *path);

/* Without what a platform puts around it, such as "Participant " or "#". */
const char *roster_id_in(const Roster *roster, size_t row, int column);
/* Whether a column says something about the student, and so cannot take a grade. */
bool roster_describes(const Roster *roster, int column);

#endif
