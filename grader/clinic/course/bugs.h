/* A lab's starter and its bugs. The lab's author describes each bug once, in a bugs.json beside the solution:
 * its name, the edit that plants it in the solution, its symptom, and its explanation. The starter is the
 * solution with the edit of each of its "bugs" made, and its "pool" has further ones (see deal.h).
 * handouts/writing-a-lab.md gives the keys. */
#ifndef CLINIC_COURSE_BUGS_H
#define CLINIC_COURSE_BUGS_H

#include "base/text.h"
#include "clinic/course/edits.h"
#include "clinic/judge/lab.h"

#define BUGS_FILE "bugs.json"

typedef struct {
    const char *name, *text;
    Words lines;
} StarterFile;

typedef struct {
    size_t file;
    LineSpan place; /* in the starter */
    LineSpan cure;  /* the solution's lines that belong there */
    Symptom symptom;
    size_t symptom_file; /* which has the line of its finding */
    /* These would give it away, so they are NULL in what a student is handed. */
    const char *name, *title, *explanation;
} Bug;

/* Puts other lines in the place of some of a starter's. */
typedef struct {
    size_t file;
    LineSpan replaces;
    Words lines;
} Rewrite;

/* A bug that only some students are dealt. */
typedef struct {
    Rewrite rewrite; /* of the common starter */
    Bug bug;         /* in the starter with that rewrite alone */
    int instead_of;  /* the number of the bug that it is another spelling of; 0 for a bug for practice */
} PoolBug;

typedef struct {
    const char *student; /* NULL for nobody */
    int practice;        /* the number of the set for practice; 0 for the starter that is graded */
} Deal;

typedef struct {
    const char *folder; /* the lab's */
    LIST(StarterFile) files;
    LIST(Bug) bugs;     /* a bug's number is its place here, from 1 */
    LIST(PoolBug) pool; /* empty once it has been dealt */
    Deal deal;
    size_t withheld_bugs; /* how many it has that a student may not be told of */
    bool is_unrecorded;   /* it is only what the lab's folder holds now */
} Starter;

static inline StarterFile starter_file(const char *name, Words lines) {
    return (StarterFile){name, join_lines(&lines, "\n"), lines};
}

/* Makes the starter from the solution in `solution_folder`, and the bugs.json beside it. */
Starter plant_bugs(const char *lab_folder, const char *solution_folder);

#endif
