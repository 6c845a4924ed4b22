/* A lab's bugs as the hunks of `diff solution starter`, and copies of the solution with any of them put back.
 */
#ifndef CLINIC_TESTS_HARNESS_PLANTING_H
#define CLINIC_TESTS_HARNESS_PLANTING_H

#include "loop/edits.h"

#include <jansson.h>

typedef struct {
    const char *file;
    Span solution, starter;
} Hunk;

typedef LIST(Hunk) Hunks;

json_t *manifest_field(const char *lab, const char *key);
char *solution_folder(const char *lab);
Hunks find_hunks(const char *lab);

/* A new folder with the solution in it, and the bugs whose bits are set. */
const char *plant(const char *lab, const Hunks *hunks, unsigned bugs);
/* Where a line of the starter (from 1) lies once all but the given bugs are cured. */
int line_with_bugs(const Hunks *hunks, unsigned bugs, const char *file, int starter_line);

#endif
