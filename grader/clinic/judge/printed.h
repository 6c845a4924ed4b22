/* Compares what two runs printed, apart from the order of the lines, rounding, and lines that tell a time. */
#ifndef CLINIC_JUDGE_PRINTED_H
#define CLINIC_JUDGE_PRINTED_H

#include <stdbool.h>

typedef struct {
    const char *first, *second; /* a line of each; NULL if there is no difference */
    bool is_answer; /* and not one of several lines of a kind, as a log has, nor the same numbers in another
                       order */
} Difference;

Difference printed_difference(const char *first, const char *second);

#endif
