/* The method check, as far as counting can take it: the work was done in kernels, spread over threads, and
 * shared between the ranks. It asks only what every honest approach does. clinic/judge/trials.h has the other
 * half, which asks whether the answer really came from that work. */
#ifndef CLINIC_JUDGE_METHOD_H
#define CLINIC_JUDGE_METHOD_H

#include "clinic/judge/effort.h"
#include "clinic/judge/lab.h"

/* The most of a job that one rank may do. It leaves room for a rank that only directs the others, for tasks
 * that are large, and for steps that every rank repeats. */
enum { LARGEST_SHARE_PERCENT = 70 };

/* A large case shows what a small one cannot, so its verdict may hold for others too. */
typedef enum {
    METHOD_HOLDS,
    METHOD_FAILS_HERE,
    METHOD_FAILS_FOR_SMALLER_CASES, /* that run the same kernels */
    METHOD_FAILS_FOR_ITS_KERNELS,   /* in every case that runs the same ones */
    METHOD_FAILS_FOR_SEVERAL_RANKS
} MethodVerdict;

/* `efforts` has one for each rank. Unless the method holds, fills in all of `finding` but its place. A kernel
 * that gives each thread a long stretch needs few threads for a small input, so it is enough that a larger
 * case has shown it to spread. */
MethodVerdict judge_efforts(const Effort *efforts, const LabCase *lab_case, bool known_to_spread,
                            Finding *finding);
bool efforts_show_spreading(const Effort *efforts, const LabCase *lab_case);

/* A rank's work as a percentage of `whole`: the lesser of its shares of the loads and of the arithmetic,
 * since either can be swollen by threads that have nothing to do. */
int share_percent(const Effort *rank, const Effort *whole);
int busiest_rank(const Effort *efforts, int ranks, const Effort *whole);

/* These fill in all of a finding but its place and its detail. */
void say_not_from_kernels(Finding *finding);
void say_not_shared(Finding *finding);

#endif
