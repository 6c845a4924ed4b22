/* What the check, the tune stage and the written diagnosis each count for in a lab's mark. */
#ifndef CLINIC_CLASS_BOOK_WEIGHTS_H
#define CLINIC_CLASS_BOOK_WEIGHTS_H

#include <stdbool.h>

typedef enum { PART_CHECK, PART_TUNE, PART_DIAGNOSIS, MARK_PARTS } MarkPart;

typedef struct {
    double of[MARK_PARTS]; /* only their proportions matter */
} Weights;

/* From "check=70,tune=10,diagnosis=20". With NULL the check is all. A bad text ends the process. */
Weights weights_read(const char *text);

/* The parts are out of 100. `account` gets the sum in words, or NULL if there is only the check. */
double weighted_mark(Weights weights, const double parts[static MARK_PARTS], const char **account);

bool has_other_parts(Weights weights); /* than the check */

#endif
