/* A lab's starter and its bugs. The lab's author describes each bug once, in solutions/LAB/bugs.json: its
 * name, the edit that plants it in the solution, its symptom, and its explanation. The starter is the
 * solution with every edit made. handouts/writing-a-lab.md gives the keys. */
#ifndef CLINIC_COURSE_BUGS_H
#define CLINIC_COURSE_BUGS_H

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
    /* These would give it away, so they are NULL in what a student is handed. */
    const char *name, *title, *explanation;
} Bug;

typedef struct {
    const char *folder; /* the lab's */
    LIST(StarterFile) files;
    LIST(Bug) bugs; /* a bug's number is its place here, from 1 */
} Starter;

/* Makes the starter from the solution in `solution_folder`, and the bugs.json beside it. */
Starter plant_bugs(const char *lab_folder, const char *solution_folder);

#endif
