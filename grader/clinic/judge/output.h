/* Compares what a program printed with what it should have, line by line. Spaces and empty lines make no
 * difference, and numbers are compared by value. */
#ifndef CLINIC_JUDGE_OUTPUT_H
#define CLINIC_JUDGE_OUTPUT_H

#include "base/words.h"

#include <stdbool.h>

typedef struct {
    double tolerance; /* relative; absolute for numbers below 1 */
    Words exact;      /* a line that holds one of these has no tolerance */
    Words ignored;  /* a line that holds one does not count. With {} for a number, only that text does not */
    bool any_order; /* of the lines */
} OutputRules;

typedef struct {
    const char *why; /* NULL if there is none */
    bool is_absurd;  /* a number is far too large to be a slip of arithmetic */
} Mismatch;

char *counted_output(const char *text, const OutputRules *rules); /* only the lines that count */
/* Sentences for a lab's author, on what the rules would let through in this output. */
Words blind_spots(const char *expected, const OutputRules *rules);
Mismatch compare_output(const char *expected, const char *actual, const OutputRules *rules);

#endif
