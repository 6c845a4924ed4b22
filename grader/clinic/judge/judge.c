#include "clinic/judge/judge.h"

#include "base/phrase.h"
#include "base/text.h"
#include "clinic/judge/blame.h"
#include "clinic/judge/cases.h"
#include "clinic/judge/conditions.h"
#include "clinic/judge/evidence.h"
#include "clinic/judge/lead.h"
#include "clinic/judge/orders.h"
#include "clinic/judge/trials.h"
#include "clinic/judge/zero_fill.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *case_title(const LabCase *lab_case) {
    return format_text("\"%s\", on %s", lab_case->name, counted((uint64_t)lab_case->ranks, "rank").text);
}

static void fail_method(Verdict *verdict, size_t index, MethodVerdict reach, Finding finding) {
    const LabCase *cases = verdict->lab->cases.items;
    finding.place = (Place){.file = verdict->lab->student_files.items[0]};
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        CaseVerdict *result = &verdict->cases[i];
        bool same_kernels = same_text(result->kernels, verdict->cases[index].kernels);
        bool smaller = cases[i].kernel_bytes <= cases[index].kernel_bytes;
        bool reached = i == index || (reach == METHOD_FAILS_FOR_SEVERAL_RANKS && cases[i].ranks > 1) ||
                       (reach == METHOD_FAILS_FOR_SMALLER_CASES && same_kernels && smaller) ||
                       (reach == METHOD_FAILS_FOR_ITS_KERNELS && same_kernels);
        if (!reached || !result->passed || cases[i].kernel_bytes == 0) continue;
        result->passed = false;
        result->judged_in = &cases[index];
        LIST_ADD(result->findings, finding);
    }
}

static bool spreads_in_a_larger_case(const Verdict *verdict, size_t index) {
    const LabCase *cases = verdict->lab->cases.items;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        const CaseVerdict *other = &verdict->cases[i];
        if (other->ran && cases[i].kernel_bytes > cases[index].kernel_bytes &&
            kernels_are_among(verdict->cases[index].kernels, other->kernels) &&
            efforts_show_spreading(other->efforts, &cases[i]))
            return true;
    }
    return false;
}

static void judge_method(const Grading *grading) {
    Verdict *verdict = grading->verdict;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        Finding finding = {0};
        if (!verdict->cases[i].passed) continue;
        MethodVerdict method = judge_efforts(verdict->cases[i].efforts, &verdict->lab->cases.items[i],
                                             spreads_in_a_larger_case(verdict, i), &finding);
        if (method != METHOD_HOLDS) fail_method(verdict, i, method, finding);
    }
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        Finding finding = {0};
        MethodVerdict method =
            case_needs_trials(verdict, i) ? judge_by_trials(grading, i, &finding) : METHOD_HOLDS;
        if (method != METHOD_HOLDS) fail_method(verdict, i, method, finding);
    }
}

static Verdict run_lab(const Lab *lab, Backend backend, uint32_t seed, const CaseView *view);

typedef struct {
    bool fails;
    size_t judged_in;
    Finding finding; /* texts only, since it comes from another process */
} MethodFault;

static _Noreturn void find_method_faults(const Lab *lab, uint32_t seed, MethodFault *faults) {
    process_guard();
    dup2(log_open(), STDERR_FILENO);
    Verdict simulated = run_lab(lab, BACKEND_SIM, seed, NULL);
    for (size_t i = 0; i < lab->cases.count; i++) {
        const CaseVerdict *result = &simulated.cases[i];
        if (!result->judged_in) continue;
        faults[i] =
            (MethodFault){true, (size_t)(result->judged_in - lab->cases.items), result->findings.items[0]};
    }
    exit(simulated.built ? EXIT_SUCCESS : EXIT_TROUBLE);
}

/* A real GPU counts nothing but launches, so the simulator judges the method. It does so in a child, since a
 * program that it does not support ends the process. */
static void judge_method_by_simulating(Verdict *verdict) {
    const Lab *lab = verdict->lab;
    bool any_passed = false;
    for (size_t i = 0; i < lab->cases.count; i++)
        any_passed |= verdict->cases[i].passed && lab->cases.items[i].kernel_bytes > 0;
    if (!any_passed) return;
    size_t size = lab->cases.count * sizeof(MethodFault);
    MethodFault *faults = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    pid_t child = faults == MAP_FAILED ? -1 : fork();
    if (child < 0) fail("cannot start the simulator: %s", strerror(errno));
    if (child == 0) find_method_faults(lab, verdict->seed, faults);
    if (process_wait(child) != EXIT_SUCCESS)
        fputs(
            "clinic: the simulator cannot run this program, so its method is judged by its launches alone\n",
            stderr);
    for (size_t i = 0; i < lab->cases.count; i++) {
        CaseVerdict *result = &verdict->cases[i];
        if (!faults[i].fails || !result->passed) continue;
        faults[i].finding.place.file = lab->student_files.items[0];
        result->passed = false;
        result->judged_in = &lab->cases.items[faults[i].judged_in];
        LIST_ADD(result->findings, faults[i].finding);
    }
    munmap(faults, size);
}

/* A finding with a line comes before one without; then the one that leads the most cases. */
static int urgency(const Verdict *verdict, const Finding *finding) {
    int count = (int)verdict->lab->cases.count, led = 0;
    for (int i = 0; i < count; i++)
        led += verdict->cases[i].findings.count > 0 &&
               findings_alike(&verdict->cases[i].findings.items[0], finding);
    return led + (led > 0 && finding->place.line > 0 ? count : 0);
}

static void gather_findings(const Grading *grading) {
    Verdict *verdict = grading->verdict;
    Findings *all = &verdict->findings;
    for (size_t i = 0; i < verdict->lab->cases.count; i++)
        for (size_t j = 0; j < verdict->cases[i].findings.count; j++) {
            Finding finding = verdict->cases[i].findings.items[j];
            bool is_simplest = finding.kind == KIND_WRONG_ANSWER
                                   ? &verdict->cases[i] == smallest_wrong_case(verdict)
                                   : finding.kind == KIND_METHOD || finding.kind == KIND_TIMEOUT ||
                                         i == simplest_case_with(grading, &finding);
            if (!is_simplest) continue;
            const LabCase *seen_in =
                verdict->cases[i].judged_in ? verdict->cases[i].judged_in : &verdict->lab->cases.items[i];
            finding_relate(&finding, (Place){0}, "first seen in the case %s", case_title(seen_in));
            conditions_relate(seen_in, &finding);
            findings_merge(all, &finding);
        }
    /* An insertion sort, since equals must keep their order. */
    for (size_t i = 1; i < all->count; i++) {
        Finding moving = all->items[i];
        size_t j = i;
        for (; j > 0 && urgency(verdict, &all->items[j - 1]) < urgency(verdict, &moving); j--)
            all->items[j] = all->items[j - 1];
        all->items[j] = moving;
    }
}

typedef struct {
    const Verdict *verdict;
    SuiteRun *suite;
} InputOrder;

static void draw_inputs(void *subject) {
    const InputOrder *order = subject;
    *order->suite = suite_draw_inputs(order->verdict->lab, order->verdict->seed);
}

static Verdict run_lab(const Lab *lab, Backend backend, uint32_t seed, const CaseView *view) {
    Verdict verdict = {.lab = lab,
                       .backend = backend,
                       .seed = seed,
                       .cases = allocate(lab->cases.count, sizeof(CaseVerdict))};
    SuiteRun *suite = allocate(1, sizeof *suite);
    Build build = lab_build(lab, backend);
    /* A whole program's suite may launch the solution, and the end of a launch ends every child of ours. */
    build.meanwhile = lab->manifest.program ? NULL : draw_inputs;
    build.subject = &(InputOrder){&verdict, suite};
    build.warnings = &verdict.warnings;
    verdict.program = build_program(&build, &verdict.findings);
    verdict.built = verdict.program != NULL;
    if (!verdict.built) return verdict;
    if (!build.meanwhile) draw_inputs(build.subject);

    Grading grading = {.verdict = &verdict, .suite = suite, .program = verdict.program};
    Grading first = grading;
    if (view) {
        view->show_input(&lab->cases.items[0], suite_describe_input(suite, 0));
        first.shows_output = true;
        first.inspection = view->inspection;
        verdict.lead = (Lead){.suite = suite, .result = verdict.cases};
    }
    run_cases(&first);
    for (size_t i = 0; i < lab->cases.count; i++)
        trace_collect(&verdict.cases[i].trace, EVENT_WARNING, (int)i, &verdict.warnings);
    settle_unset_values(&grading);
    try_other_orders(&grading);
    judge_method(&grading);
    if (backend == BACKEND_GPU) judge_method_by_simulating(&verdict);
    for (size_t i = 0; i < lab->cases.count; i++)
        if (verdict.cases[i].passed) verdict.score += lab->cases.items[i].points;
    gather_findings(&grading);
    choose_lead(&grading);
    bool ran_out = false;
    for (size_t i = 0; i < lab->cases.count; i++) ran_out |= !verdict.cases[i].ran;
    if (ran_out)
        LIST_ADD(verdict.findings,
                 (Finding){.kind = KIND_TIMEOUT,
                           .place = {.file = lab->student_files.items[0]},
                           .message = "the time for the whole check ran out before every case had run"});
    return verdict;
}

/* A fault in the given code is the lab's if the solution meets one too. */
static void refuse_labs_own_fault(const Verdict *verdict) {
    const Finding *fault = finding_in_given_code(verdict);
    if (!fault) return;
    const char *solution = lab_solution(verdict->lab->folder);
    if (is_folder(solution)) {
        Lab cured = lab_open(verdict->lab->folder, solution);
        cured.cases = verdict->lab->cases;
        cured.stop_at = verdict->lab->stop_at;
        Verdict control = run_lab(&cured, verdict->backend, verdict->seed, NULL);
        fault = finding_in_given_code(&control);
    } else if (verdict->lab->manifest.program || students_code_could_cause(fault)) {
        return;
    }
    if (fault) fail_for_given_code(fault);
}

Verdict judge_in_view(const Lab *lab, Backend backend, uint32_t seed, const CaseView *view) {
    Verdict verdict =
        run_lab(backend == BACKEND_GPU ? lab_without_conditions(lab) : lab, backend, seed, view);
    refuse_labs_own_fault(&verdict);
    return verdict;
}

Verdict judge_lab(const Lab *lab, Backend backend, uint32_t seed) {
    return judge_in_view(lab, backend, seed, NULL);
}

void judge_validate_inputs(const Lab *lab) { suite_draw_inputs(lab, 0); }

const char *verdict_reason(const Verdict *verdict, size_t index) {
    const CaseVerdict *result = &verdict->cases[index];
    if (!verdict->built) return "not run: the program does not build";
    if (!result->ran) return "not run: time ran out";
    if (result->passed) return "";
    const Finding *first = &result->findings.items[0];
    return first->kind == KIND_WRONG_ANSWER ? first->detail : first->message;
}
