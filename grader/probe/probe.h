/* The probe is the checkers' one way out of a rank. The command and its ranks share a folder, named by the
 * environment variable CLINIC_RUN_DIR, which is new for each launch:
 *
 *   settings.json     written by the command; every key is optional
 *       sources          the student's files, as absolute paths without links
 *       system_folders   folders whose code is never blamed: the toolkit, MPI, the grader
 *       devices          simulated GPUs on each node (1)
 *       device_memory    bytes that a rank may allocate on each of them, in each case (4 GiB)
 *       nodes            the simulated node of each rank, such as [0, 1, 0, 1] (all on one)
 *       failing_call     a call from probe/failing_calls.h that fails once on each rank, with no finding
 *       failing_turn     which of a case's calls of that name fails, counting from 1 (1)
 *       stall_steps      simulator steps that a kernel may take without progress
 *       total_steps      simulator steps allowed in a case, or in a run that has no cases
 *       profile          true to count costs line by line
 *       pace             true to keep the ranks in step (mpi/pace.h)
 *       trial            true to run kernels with no checks (judge/trials.h); then also
 *       spoil            "garbage" or "zeros": what takes the place of the values that kernels write
 *       spoiled_rank     the one rank whose kernels are spoiled (all)
 *       spare_copies     true to leave alone what a kernel only copies
 *       spoiled_steps    after which spoiled kernels do nothing
 *   rank-N.jsonl      written by rank N, one event a line, each with "event" and "case" (-1 outside a case)
 *       case-begin, case-end
 *       device-used      "device": once in a case for each that is given a kernel, if there are several
 *       budget-spent     total_steps ran out
 *       finding          the fields of finding_to_json, and "fatal"
 *       unsupported      "what", "file", "line": the kit's limit and not the student's fault (exit 2);
 *                        with "machine", a trouble of the machine
 *       kernel           one for each kernel that ran, at the end of a case and at exit: "name", "launches",
 *                        "threads" (of its largest launch); on the simulator also "counters",
 *                        "loaded_bytes" and "stored_bytes" (global memory, atomics included),
 *                        "atomic_bytes", "working_threads" (the most threads of one launch that read global
 *                        memory), "operations" and "copies" (on data: sim/dataflow.c), "serial_operations"
 *                        (both, by each launch's busiest thread) and "steps"
 *       loop             "file", "line", "last_line": where a rank was when it was stopped
 * (probe/host_time.h) costs            at the same times: the run's "counters", and in a profile its "lines"
 *                        (finding/counts.h)
 *   notice            zeros, written by the command. A rank that cannot write its log puts the reason over
 *                     them, which takes no more of the disk, and stops
 *
 * Without the variable, events go to stderr.
 */
#ifndef CLINIC_PROBE_PROBE_H
#define CLINIC_PROBE_PROBE_H

#include "finding/finding.h"

#include <stdint.h>

/* A rank's exit status after a fatal finding or an unsupported feature. */
enum { PROBE_STOPPED_STATUS = 86 };

#define PROBE_NOTICE "notice"
enum { PROBE_NOTICE_BYTES = 128 };

int probe_rank(void);
const char *probe_run_folder(void); /* NULL outside the command */
json_t *probe_setting(const char *name);
int64_t probe_number_setting(const char *name, int64_t otherwise);

/* Writes an event, taking over `fields`. */
void probe_event(const char *event, json_t *fields);

/* Within a case, only the first finding of a kind at a line is written. */
void probe_report(const Finding *finding);
/* For a fault after which going on would only mislead. */
_Noreturn void probe_fatal(const Finding *finding);
_Noreturn void probe_unsupported(Place place, const char *format, ...) __attribute__((format(printf, 2, 3)));

_Noreturn void probe_machine_trouble(const char *what);

typedef enum {
    PROBE_CASE_BEGIN,
    PROBE_CASE_END,
    PROBE_STOPPING, /* after a fatal finding is written, before the rank exits */
    PROBE_MOMENTS
} ProbeMoment;

void probe_listen(ProbeMoment moment, void (*listener)(void));

/* Called by lab drivers, which declare them weak so that they also link without the grader. */
void clinic_case_begin(int index);
void clinic_case_end(void);
void clinic_machine_trouble(const char *what);

#endif
