#include "judge/cases.h"

#include "base/text.h"
#include "judge/conditions.h"
#include "judge/method.h"
#include "launch/launch.h"
#include "system/trouble.h"

#include <stdlib.h>
#include <string.h>

/* Each hang costs its whole time limit, so after this many the other cases are not tried. */
enum { MOST_HANGS = 2 };

/* On the simulator the CPU time is well above what the slowest steps can make of the budget, so that the
 * budget decides, and it is the same on every machine. A real GPU's first call, under compute-sanitizer,
 * takes seconds and gigabytes. */
static const Limits case_limits[] = {
    [BACKEND_SIM] = {.seconds = 30,
                     .sleep_seconds = 5,
                     .processes = 64,
                     .memory_bytes = 1LL << 30,
                     .output_bytes = 16 << 20},
    [BACKEND_GPU] = {.seconds = 30, .processes = 64, .memory_bytes = 8LL << 30, .output_bytes = 16 << 20},
};

typedef LIST(int) Batch;

static Batch next_batch(const Verdict *verdict, bool alone) {
    const Lab *lab = verdict->lab;
    Batch batch = {0};
    for (size_t i = 0; i < lab->cases.count && !(alone && batch.count == 1); i++) {
        const LabCase *first = &lab->cases.items[batch.count ? (size_t)batch.items[0] : i];
        const LabCase *other = &lab->cases.items[i];
        if (!verdict->cases[i].ran && other->ranks == first->ranks &&
            json_equal(other->settings, first->settings))
            LIST_ADD(batch, (int)i);
    }
    return batch;
}

static Trace launch_batch(const Verdict *verdict, const Batch *batch, const char *program,
                          const char *folder) {
    const LabCase *first = &verdict->lab->cases.items[batch->items[0]];
    Launch launch = {.backend = verdict->backend,
                     .student_files = verdict->lab->student_files,
                     .exchange = folder,
                     .ranks = first->ranks,
                     .settings = first->settings,
                     .limits = case_limits[verdict->backend]};
    if (first->seconds) launch.limits.seconds = first->seconds;
    WORDS_ADD(&launch.command, program, "--cases", folder);
    for (size_t i = 0; i < batch->count; i++) {
        remove(format_text("%s/answer-%d", folder, batch->items[i]));
        WORDS_ADD(&launch.command, format_text("%d", batch->items[i]));
    }
    return launch_program(&launch);
}

static const char *last_line(const char *output) {
    char *rest = format_text("%s", output);
    const char *last = "";
    for (const char *line; (line = next_line(&rest));)
        if (*line) last = line;
    return last;
}

static void explain_unfinished(const Trace *trace, int index, Findings *findings) {
    if (findings->count == 0) trace_findings(trace, NO_CASE, findings);
    if (findings->count == 0)
        LIST_ADD(*findings,
                 (Finding){.kind = KIND_CRASH, .message = "the program ended before it gave an answer"});
    Finding *first = &findings->items[0];
    if (index == 0 && !trace_case_begun(trace, index) && !first->place.file)
        fail_machine("the lab's program did not start, so nothing was graded: %s\n%s", first->message,
                     trace->output);
    /* A program that gives up has usually just said why. */
    if (first->kind == KIND_CRASH && *trace->output)
        finding_relate(first, (Place){0}, "the last thing printed was: %s", last_line(trace->output));
}

/* UBSan reports each place once in a process, so a later case could repeat the fault unseen. */
static bool spoils_the_launch(const Findings *findings) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == KIND_UNDEFINED_BEHAVIOR) return true;
    return false;
}

/* Returns whether the launch can be trusted for the next case. */
static bool record_case(Verdict *verdict, const Trace *trace, int index, bool alone) {
    CaseVerdict *result = &verdict->cases[index];
    bool ended = trace_case_ended(trace, index);
    result->ran = true;
    trace_findings(trace, alone ? EVERY_CASE : index, &result->findings);
    trace_sum_kernels(trace, index, verdict->kernels);
    result->costs = trace_costs(trace, index);
    if (!ended) explain_unfinished(trace, index, &result->findings);

    Finding method = {.place = {.file = verdict->lab->student_files.items[0]}};
    const LabCase *lab_case = &verdict->lab->cases.items[index];
    if (result->findings.count == 0 && !(method_holds(trace, index, lab_case, &method) &&
                                         devices_well_used(trace, index, lab_case, &method)))
        LIST_ADD(result->findings, method);
    return ended && !spoils_the_launch(&result->findings);
}

/* A fault that shows only as the program exits belongs to a case, but the launch cannot say which. */
static bool has_stray_finding(const Trace *trace, const Batch *batch) {
    Findings stray = {0};
    if (trace_case_ended(trace, batch->items[batch->count - 1])) trace_findings(trace, NO_CASE, &stray);
    free(stray.items);
    return stray.count > 0;
}

void run_cases(Verdict *verdict, const char *program, const char *folder) {
    bool alone = false;
    for (int hangs = 0; hangs < MOST_HANGS;) {
        Batch batch = next_batch(verdict, alone);
        if (batch.count == 0) return;
        Trace trace = launch_batch(verdict, &batch, program, folder);
        /* One kernel that stalls is caught early, and costs little. The end of the whole budget does not. */
        hangs += trace.ran_out_of_time || trace_spent_budget(&trace);
        if (batch.count > 1 && has_stray_finding(&trace, &batch))
            alone = true;
        else
            for (size_t i = 0; i < batch.count; i++)
                if (!record_case(verdict, &trace, batch.items[i], batch.count == 1)) break;
        free(batch.items);
    }
}
