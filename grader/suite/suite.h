/* What a lab's suite.c is written against. The suite is a program apart from the student's code. It runs once
 * to draw each case's input from the seed, and again to judge the answers, one Check test for each case, on
 * inputs drawn afresh. So no right answer is ever on disk, and a changed input file fools nobody.
 *
 * `make run` and `make bench` grade nothing, and link the same suite into the program (see common/driver.h).
 */
#ifndef CLINIC_SUITE_SUITE_H
#define CLINIC_SUITE_SUITE_H

#include "arrays.h"
#include "host_memory.h"

#include <check.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

/* The lab defines these two. The second fails by Check's assertions, whose message the student reads. */
void draw_input(Arrays *input);
void judge_answer(const Arrays *input, const Arrays *answer);

/* In a suite an array's type is noted too, so that a failing input can be shown. */
#undef ARRAY_ADD
#define ARRAY_ADD(set, name, type, count)                                                                    \
    ((type *)arrays_add_typed(set, name, #type, (size_t)(count) * sizeof(type)))
void *arrays_add_typed(Arrays *set, const char *name, const char *type, size_t bytes);

/* The current case's "input" object in the lab's manifest. A value of the wrong type, or a key that the suite
 * never asks for, stops the check as an error of the manifest. */
int case_number(const char *name, int otherwise);
bool case_says(const char *name, const char *text);
/* In draw_input: lists the texts that a key may have, so that a misspelt one stops the check too. */
#define CASE_ALLOWS(name, ...) case_allows_one_of(name, (const char *const[]){__VA_ARGS__, NULL})
void case_allows_one_of(const char *name, const char *const *texts); /* up to a NULL */

/* Each call with a literal name leaves that name in a section of the program. So all of a suite's keys are
 * known, even those that a case's path through the code does not reach. */
typedef struct {
    const char *name;
    bool is_number;
} InputKey;

#define NOTE_INPUT_KEY(name, is_number)                                                                      \
    __extension__({                                                                                          \
        static const InputKey noted __attribute__((used, section("input_keys"))) = {                         \
            __builtin_constant_p(name) ? (name) : NULL, is_number};                                          \
    })
#define case_number(name, otherwise) (NOTE_INPUT_KEY(name, true), case_number(name, otherwise))
#define case_says(name, text) (NOTE_INPUT_KEY(name, false), case_says(name, text))

int draw_integer(int least, int most);
double draw_real(double least, double most);

/* A kind of numbers, which a case chooses by its name under the key "values". */
typedef struct {
    const char *name;
    enum { WHOLE, REAL, COUNTING /* from least to most, over and over */ } spread;
    double least, most;
} Values;

/* Lists the kinds that the lab has, each in braces. The first is for a case that names none. */
#define CASE_VALUES(...) (NOTE_INPUT_KEY("values", false), case_values((const Values[]){__VA_ARGS__, {0}}))
Values case_values(const Values *kinds); /* up to one with no name */
double draw_value(Values values, int index);

#define DRAW_ARRAY(input, name, type, count, values)                                                         \
    do {                                                                                                     \
        int length = (count);                                                                                \
        __typeof__(type) *drawn = ARRAY_ADD(input, name, type, length);                                      \
        for (int index = 0; index < length; index++) drawn[index] = (type)draw_value(values, index);         \
    } while (0)

/* How far a sum of `terms` rounded products may be from the truth, in any order of summation. `magnitude` is
 * the sum of their absolute values, and `epsilon` is FLT_EPSILON or DBL_EPSILON. */
double summation_error(int terms, double magnitude, double epsilon);

/* The answer's array of that name must hold these values: as int64_t for expect_integers, and as double for
 * all the others, even where the student's function gives floats. A NaN is near to nothing. */
void expect_doubles(const Arrays *answer, const char *name, const double *expected, const double *tolerance,
                    int count);
void expect_integers(const Arrays *answer, const char *name, const int64_t *expected, int count);
/* For a matrix stored row after row: the student is told which rows and columns are wrong, and sees a map. */
void expect_matrix(const Arrays *answer, const char *name, const double *expected, const double *tolerance,
                   int rows, int columns);
/* The same, with one tolerance for all. */
void expect_within(const Arrays *answer, const char *name, const double *expected, double tolerance, int rows,
                   int columns);

/* A reference sum that knows its own tolerance. Empty when zeroed. */
typedef struct {
    double value, magnitude;
    int terms;
} Sum;

static inline void sum_add(Sum *sum, double term) {
    *sum = (Sum){sum->value + term, sum->magnitude + fabs(term), sum->terms + 1};
}

/* Each may be off by its summation_error. With an `epsilon` of 0 they must be exact. */
void expect_sums(const Arrays *answer, const char *name, const Sum *sums, double epsilon, int count);

#endif
