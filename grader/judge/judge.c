#include "judge/judge.h"

#include "base/phrase.h"
#include "judge/cases.h"
#include "judge/conditions.h"
#include "judge/evidence.h"
#include "judge/suite_run.h"
#include "launch/trace.h"

static const char *case_title(const LabCase *lab_case) {
    return format_text("\"%s\", on %s", lab_case->name, counted((uint64_t)lab_case->ranks, "rank").text);
}

/* A wrong answer after a finding is only its symptom, and the method of a wrong answer is beside the point.
 */
static void settle_case(Verdict *verdict, size_t index, json_t *evidence) {
    const char *why_wrong = json_string_value(json_object_get(evidence, "why"));
    CaseVerdict *result = &verdict->cases[index];
    const LabCase *lab_case = &verdict->lab->cases.items[index];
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
        wrong.picture = picture_from_json(json_object_get(evidence, "picture"));
        result->evidence = evidence;
        result->findings.count = 0;
        LIST_ADD(result->findings, wrong);
    }
    result->passed = result->findings.count == 0;
    if (result->passed) verdict->score += lab_case->points;
}

/* A finding with a line comes before one without; then the one that leads the most cases. */
static int urgency(const Verdict *verdict, const Finding *finding) {
    int count = (int)verdict->lab->cases.count, led = 0;
    for (int i = 0; i < count; i++)
        led += verdict->cases[i].findings.count > 0 &&
               findings_alike(&verdict->cases[i].findings.items[0], finding);
    return led + (led > 0 && finding->place.line > 0 ? count : 0);
}

static void gather_findings(Verdict *verdict) {
    Findings *all = &verdict->findings;
    for (size_t i = 0; i < verdict->lab->cases.count; i++)
        for (size_t j = 0; j < verdict->cases[i].findings.count; j++) {
            Finding finding = verdict->cases[i].findings.items[j];
            if (finding.kind == KIND_WRONG_ANSWER && &verdict->cases[i] != smallest_wrong_case(verdict))
                continue;
            finding_relate(&finding, (Place){0}, "first seen in the case %s",
                           case_title(&verdict->lab->cases.items[i]));
            conditions_relate(&verdict->lab->cases.items[i], &finding);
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

Verdict judge_lab(const Lab *lab, Backend backend, uint32_t seed) {
    if (backend == BACKEND_GPU) lab = lab_without_conditions(lab);
    Verdict verdict = {.lab = lab,
                       .backend = backend,
                       .seed = seed,
                       .cases = allocate(lab->cases.count, sizeof(CaseVerdict)),
                       .kernels = json_array()};
    SuiteRun suite = suite_draw_inputs(lab, seed);
    Build build = lab_build(lab, backend);
    const char *program = build_program(&build, &verdict.findings);
    verdict.built = program != NULL;
    if (!program) return verdict;

    run_cases(&verdict, program, suite.folder);
    const json_t *answers = suite_judge_answers(&suite);
    for (size_t i = 0; i < lab->cases.count; i++) settle_case(&verdict, i, json_array_get(answers, i));
    gather_findings(&verdict);
    return verdict;
}

void judge_validate_inputs(const Lab *lab) { suite_draw_inputs(lab, 0); }

const char *verdict_reason(const Verdict *verdict, size_t index) {
    const CaseVerdict *result = &verdict->cases[index];
    if (!verdict->built) return "not run: the program does not build";
    if (!result->ran) return "not run: earlier cases hung";
    if (result->passed) return "";
    const Finding *first = &result->findings.items[0];
    return first->kind == KIND_WRONG_ANSWER ? first->detail : first->message;
}
