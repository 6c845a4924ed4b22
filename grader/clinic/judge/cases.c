#include "clinic/judge/cases.h"

#include "base/text.h"
#include "clinic/judge/blame.h"
#include "clinic/judge/conditions.h"
#include "clinic/launch/run_time.h"

#include <stdlib.h>

/* How a case's latest launch went. */
typedef struct {
    Trace trace;
    bool cut_short; /* by the short limits, so that its timeout is not yet proved */
} CaseAttempt;

static Batch next_batch(const Verdict *verdict, bool alone) {
    const Lab *lab = verdict->lab;
    Batch batch = {0};
    for (size_t i = 0; i < lab->cases.count && !(alone && batch.count == 1); i++) {
        const LabCase *first = &lab->cases.items[batch.count ? batch.items[0] : i];
        const LabCase *other = &lab->cases.items[i];
        if (!verdict->cases[i].ran && other->ranks == first->ranks &&
            settings_equal(&other->settings, &first->settings))
            LIST_ADD(batch, i);
    }
    return batch;
}

static const char *last_line(const char *output) {
    char *rest = format_text("%s", output);
    const char *last = "";
    for (const char *line; (line = next_line(&rest));)
        if (*line) last = line;
    return last;
}

static void explain_unfinished(const Trace *trace, Findings *findings) {
    if (findings->count == 0) trace_findings(trace, NO_CASE, findings);
    if (findings->count == 0)
        LIST_ADD(*findings,
                 (Finding){.kind = KIND_CRASH, .message = "the program ended before it gave an answer"});
    /* A program that gives up has usually just said why. */
    if (findings->items[0].kind == KIND_CRASH && *trace->output)
        finding_relate(&findings->items[0], (Place){0}, "the last thing printed was: %s",
                       last_line(trace->output));
}

/* Returns whether the launch can be trusted for the next case. */
static bool record_case(const Grading *grading, CaseAttempt *attempt, size_t index, bool alone,
                        Patience patience) {
    const Trace *trace = &attempt->trace;
    const LabCase *lab_case = &grading->verdict->lab->cases.items[index];
    CaseVerdict *result = &grading->verdict->cases[index];
    int number = (int)index;
    bool ended = trace_case_ended(trace, number);
    *result = (CaseVerdict){.ran = true,
                            .trace = *trace,
                            .order = grading->order,
                            .profile = trace_profile(trace, number),
                            .elapsed = trace_elapsed(trace, number),
                            .efforts = efforts_in_case(trace, number, (uint64_t)lab_case->kernel_bytes),
                            .kernels = kernels_in_case(trace, number),
                            .host_seconds = trace->host_seconds,
                            .sleep_seconds = trace->sleep_seconds};
    trace_findings(trace, alone ? EVERY_CASE : number, &result->findings);
    if (!ended) explain_unfinished(trace, &result->findings);
    attempt->cut_short = patience == PATIENCE_SHORT && result->findings.count > 0 &&
                         result->findings.items[0].kind == KIND_TIMEOUT &&
                         (trace->ran_out_of_time || trace_spent_budget(trace));
    if (!attempt->cut_short && !trace_case_begun(trace, EVERY_CASE))
        blame_early_death(grading->verdict, trace, &result->findings.items[0]);

    Finding idle = {.place = {.file = grading->verdict->lab->student_files.items[0]}};
    if (result->findings.count == 0 && !devices_well_used(trace, number, lab_case, &idle))
        LIST_ADD(result->findings, idle);
    /* UBSan reports each place once in a process, so a later case could repeat the fault unseen. */
    return ended && !findings_have_kind(&result->findings, KIND_UNDEFINED_BEHAVIOR);
}

/* A fault that shows only as the program exits belongs to a case, but the launch cannot say which. */
static bool has_stray_finding(const Trace *trace, const Batch *batch) {
    Findings stray = {0};
    if (trace_case_ended(trace, (int)batch->items[batch->count - 1])) trace_findings(trace, NO_CASE, &stray);
    free(stray.items);
    return stray.count > 0;
}

/* Returns false once there is no time left. */
static bool attempt_batch(const Grading *grading, const Batch *batch, Patience patience,
                          CaseAttempt *attempts, bool *alone) {
    RankLaunch launch = plan_launch(grading, batch, patience);
    if (is_past(launch.limits.stop_at)) return false;
    Trace trace = launch_batch(grading, batch, &launch);
    if (batch->count > 1 && has_stray_finding(&trace, batch)) {
        *alone = true;
        return true;
    }
    for (const size_t *index = batch->items; index < batch->items + batch->count; index++) {
        if (trace.was_called_off && !trace_case_ended(&trace, (int)*index)) return false;
        attempts[*index].trace = trace;
        if (!record_case(grading, &attempts[*index], *index, batch->count == 1, patience)) break;
    }
    return true;
}

/* A loop around launches is known by its kernels, and any other by its lines. */
static bool hang_alike(const Verdict *verdict, const CaseAttempt *attempts, size_t a, size_t b) {
    const Trace *first = &attempts[a].trace, *second = &attempts[b].trace;
    if (trace_spent_budget(first) || trace_spent_budget(second))
        return trace_spent_budget(first) && trace_spent_budget(second) &&
               same_text(verdict->cases[a].kernels, verdict->cases[b].kernels);
    if (!first->ran_out_of_time || !second->ran_out_of_time) return false;
    Loop one = first->stuck_in, other = second->stuck_in;
    if (!one.place.file || !other.place.file) return one.place.file == other.place.file;
    return same_text(one.place.file, other.place.file) && one.place.line <= other.last_line &&
           other.place.line <= one.last_line;
}

static bool find_largest_cut_short(const Grading *grading, const CaseAttempt *attempts, size_t *largest) {
    int64_t most = -1;
    for (size_t i = 0; i < grading->verdict->lab->cases.count; i++) {
        if (!attempts[i].cut_short || suite_input_bytes(grading->suite, i) <= most) continue;
        most = suite_input_bytes(grading->suite, i);
        *largest = i;
    }
    return most >= 0;
}

static void prove_hangs(const Grading *grading, CaseAttempt *attempts) {
    const Verdict *verdict = grading->verdict;
    for (size_t tried = 0; find_largest_cut_short(grading, attempts, &tried);) {
        if (!attempt_batch(grading, &(Batch){&tried, 1, 1}, PATIENCE_FULL, attempts, &(bool){true})) return;
        for (size_t i = 0; i < verdict->lab->cases.count; i++)
            if (attempts[i].cut_short && hang_alike(verdict, attempts, i, tried))
                attempts[i].cut_short = false;
    }
}

static bool any_finding(const Verdict *verdict) {
    for (size_t i = 0; i < verdict->lab->cases.count; i++)
        if (verdict->cases[i].findings.count) return true;
    return false;
}

/* A wrong answer after a finding is only its symptom, and its use of the GPUs is beside the point.
 */
static void settle_case(Verdict *verdict, size_t index, json_t *evidence) {
    const char *why_wrong = json_string_value(json_object_get(evidence, "why"));
    CaseVerdict *result = &verdict->cases[index];
    if (!result->ran) return;
    if (why_wrong && (result->findings.count == 0 || result->findings.items[0].kind == KIND_METHOD)) {
        Finding wrong = {.kind = KIND_WRONG_ANSWER, .place = {.file = verdict->lab->student_files.items[0]}};
        finding_say(wrong.message, "wrong answer");
        finding_say(wrong.detail, "%s", why_wrong);
        finding_say(
            wrong.idea, "%s Ask what the failing cases have that the passing ones lack.",
            verdict->backend == BACKEND_SIM
                ? "The checks saw no rule of CUDA or MPI broken in this case, so look at what the code "
                  "computes."
                : "Races and memory that was never written go unseen on a GPU: try the simulator too.");
        const Words *files = &verdict->lab->manifest.files;
        const char *names = "";
        for (size_t i = 0; i < files->count; i++) names = joined(names, " or ", files->items[i]);
        if (files->count > 1) finding_relate(&wrong, (Place){0}, "the fault may be in %s", names);
        wrong.picture = picture_from_json(json_object_get(evidence, "picture"));
        result->evidence = evidence;
        result->findings.count = 0;
        LIST_ADD(result->findings, wrong);
    }
    result->passed = result->findings.count == 0;
}

static void launch_cases(const Grading *grading) {
    Verdict *verdict = grading->verdict;
    CaseAttempt *attempts = allocate(verdict->lab->cases.count, sizeof *attempts);
    bool alone = verdict->lab->manifest.program;
    for (Batch batch; (batch = next_batch(verdict, alone)).count > 0; free(batch.items)) {
        /* A case with a time limit of its own is one of a few large ones, which are slow by design. */
        Patience patience = verdict->lab->cases.items[batch.items[0]].seconds || grading->shows_output
                                ? PATIENCE_FULL
                                : PATIENCE_SHORT;
        if (!attempt_batch(grading, &batch, patience, attempts, &alone) ||
            (grading->stops_at_finding && any_finding(verdict)))
            break;
    }
    if (grading->order == ORDER_FAIR && !grading->stops_at_finding) prove_hangs(grading, attempts);
    for (size_t i = 0; i < verdict->lab->cases.count; i++)
        if (verdict->cases[i].ran) trace_sum_kernels(&attempts[i].trace, (int)i, &verdict->kernels);
    free(attempts);
}

void run_cases(const Grading *grading) {
    launch_cases(grading);
    const json_t *answers = suite_judge_answers(grading->suite);
    for (size_t i = 0; i < grading->verdict->lab->cases.count; i++)
        settle_case(grading->verdict, i, json_array_get(answers, i));
}

const CaseVerdict *run_cases_again(Grading grading, const bool *chosen) {
    Verdict again = {
        .lab = grading.verdict->lab, .backend = grading.verdict->backend, .seed = grading.verdict->seed};
    again.cases = allocate(again.lab->cases.count, sizeof(CaseVerdict));
    for (size_t i = 0; i < again.lab->cases.count; i++) again.cases[i].ran = !chosen[i];
    grading.verdict = &again;
    run_cases(&grading);
    return again.cases;
}
