/* The first program in a sandbox. It runs one `clinic check`, holds the compilers and the whole to their
 * limits as the check holds the ranks to theirs, and prints the outcome. Nothing else leaves the sandbox.
 *
 * The order is a JSON object: task, lab, source, cache, backend, seed, tune, compile_seconds, own_disk,
 * and perhaps stop_after.
 * The outcome has "outcome", and then "report" and "page" as the check wrote them, or else "why". */
#ifndef CLINIC_CLASS_SANDBOX_WARDEN_H
#define CLINIC_CLASS_SANDBOX_WARDEN_H

#define WARDEN_COMMAND "warden"

#define TASK_PROBE "probe" /* only starts, and makes a cell */
#define TASK_WARM "warm"   /* compiles the lab's given files into the cache */
#define TASK_CHECK "check" /* reads the cache, and writes to a copy */

#define OUTCOME_GRADED "graded"
#define OUTCOME_STOPPED "stopped" /* for breaking a limit, which is the submission's own doing */
#define OUTCOME_FAULT "not graded"

enum { MOST_DISK_BYTES = 512 << 20 };

int warden_main(const char *order);

#endif
