/* Copies of a lab's solution, with some of its bugs planted or with a patch applied. */
#ifndef CLINIC_TESTS_HARNESS_PLANTING_H
#define CLINIC_TESTS_HARNESS_PLANTING_H

#include "clinic/course/starter.h"

/* A new folder with the solution in it, and the bugs whose bits are set. */
const char *plant(const char *lab, unsigned bugs);
/* A new folder with the solution in it, changed by a patch. It skips the job if there is no `patch`. */
const char *plant_patch(const char *lab, const char *patch);
/* What follows `label` on one of the lines before a patch's first hunk. */
const char *patch_says(const char *patch, const char *label);
/* Where a line of the starter (from 1) lies once all but the given bugs are cured. */
int line_with_bugs(const Starter *starter, unsigned bugs, const char *file, int starter_line);

#endif
