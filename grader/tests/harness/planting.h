/* Copies of a lab's solution, as it is or with a patch applied. */
#ifndef CLINIC_TESTS_HARNESS_PLANTING_H
#define CLINIC_TESTS_HARNESS_PLANTING_H

#include "clinic/course/starter.h"

const char *solution_copy(const char *lab); /* a new folder */

/* A new folder with the solution in it, changed by a patch. It skips the job if there is no `patch`. */
const char *plant_patch(const char *lab, const char *patch);
/* What follows `label` on one of the lines before a patch's first hunk. */
const char *patch_says(const char *patch, const char *label);
#endif
