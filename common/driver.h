/* What every lab's driver shares. A driver is the given half of a lab: it starts MPI, gets the input from
 * the command line or from the grader, and calls the student's function on every rank. */
#ifndef COMMON_DRIVER_H
#define COMMON_DRIVER_H

#include "arrays.h"
#include "host_memory.h"
#include "lines.h"

#include <mpi.h>
#include <stdint.h>

typedef struct {
    const char *usage;
    int least_arguments, most_arguments;
    /* Runs the lab as an ordinary program. */
    void (*run)(int count, char **arguments);
    /* Runs one of the grader's cases. Every rank has the input; rank 0's answer is the one judged. */
    void (*solve)(const Arrays *input, Arrays *answer);
} Driver;

int driver_main(int argc, char **argv, const Driver *driver);

int driver_rank(void);
int driver_ranks(void);

/* A run of items, for drivers that share the work themselves. */
typedef struct {
    int first, count;
} Slice;

Slice driver_slice(int items, int rank);

/* Every rank must call these together. On bad input rank 0 says why, and all exit with status 2. */
_Noreturn void driver_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
int driver_number(const char *name, const char *text, int least, int most);

/* The rest lets `run` be short, by reusing `solve` and the lab's suite. Every rank calls these together too.
 */

/* Rank 0 alone calls `read`, since the other ranks' machines may not have the file. Every rank gets the
 * arrays that it adds, unless it leaves an error, which is refused. */
Arrays driver_read(const char *path, void (*read)(const char *path, Arrays *input, char error[LINES_ERROR]));
Arrays driver_solve(const Arrays *input);

/* An answer, and what the suite makes of it. All but the input and the answer are set on rank 0 alone. */
typedef struct {
    Arrays input, answer;
    const char *why_wrong; /* NULL if it is right */
    /* Of the values that the suite compared. The relative error is over the right value, or over 1 if that is
     * less. */
    int wrong_values;
    double largest_error, largest_relative_error, allowed_error;
} Attempt;

/* The suite draws an input, as it would for a case whose "input" has these keys: "n=100,values=ones". These
 * two are weak, since the suite is never linked into a program that is being graded. */
Arrays suite_input(const char *format, ...) __attribute__((format(printf, 1, 2), weak));
Attempt suite_attempt(Arrays input) __attribute__((weak)); /* solves it, and has the suite judge the answer */
/* For the benchmarks. */
Attempt suite_judge(Arrays input, Arrays answer);
void suite_use_seed(uint64_t chosen);

/* Marks the call of the student's function. It is all that `make bench` times. */
#define TIMED(statement)                                                                                     \
    do {                                                                                                     \
        if (bench_start_clock) bench_start_clock();                                                          \
        statement;                                                                                           \
        if (bench_stop_clock) bench_stop_clock();                                                            \
    } while (0)
void bench_start_clock(void) __attribute__((weak));
void bench_stop_clock(void) __attribute__((weak));

#endif
