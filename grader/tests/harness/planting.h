/* A lab's bugs as the hunks of `diff solution starter`, and copies of the solution with any of them put back.
 */
#ifndef CLINIC_TESTS_HARNESS_PLANTING_H
#define CLINIC_TESTS_HARNESS_PLANTING_H

#include "clinic/course/edits.h"

#include <jansson.h>

typedef struct {
    const char *file;
    LineSpan solution, starter;
} Hunk;

typedef LIST(Hunk) Hunks;

json_t *manifest_field(const char *lab, const char *key);
char *solution_folder(const char *lab);
Hunks find_hunks(const char *lab);

/* A new folder with the solution in it, and the bugs whose bits are set. */
const char *plant(const char *lab, const Hunks *hunks, unsigned bugs);
/* A new folder with the solution in it, changed by a patch. It skips the job if there is no `patch`. */
const char *plant_patch(const char *lab, const char *patch);
/* What follows `label` on one of the lines before a patch's first hunk. */
const char *patch_says(const char *patch, const char *label);
/* Where a line of the starter (from 1) lies once all but the given bugs are cured. */
int line_with_bugs(const Hunks *hunks, unsigned bugs, const char *file, int starter_line);

#endif
