/* Puts the solution's lines in one bug's place, and leaves the rest of the student's file as it is. */
#ifndef CLINIC_COURSE_CURE_H
#define CLINIC_COURSE_CURE_H

#include "clinic/course/work.h"

typedef struct {
    const char *text; /* the whole file, with its own line ends; NULL if the place is lost in other edits */
    int line;         /* where the change begins, from 1 */
    Words removed, added;
} Cure;

Cure plan_cure(const StudentWork *work, const Bug *bug);

#endif
