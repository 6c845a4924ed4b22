#include "clinic/judge/zero_fill.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/judge/cases.h"
#include "clinic/judge/evidence.h"
#include "clinic/system/pattern.h"

#include <stdlib.h>

typedef struct {
    Findings suspicions, clues;
    const char *answer; /* its hash, if it is wrong and may come from unset memory */
} Doubt;

const Finding *confirmed_suspicion(const Findings *suspicions, const Trace *with_zeros, int index) {
    Findings again = {0};
    trace_collect(with_zeros, EVENT_SUSPICION, index, &again);
    for (const Finding *suspicion = suspicions->items; suspicion < suspicions->items + suspicions->count;
         suspicion++) {
        bool stays = false;
        for (size_t i = 0; i < again.count; i++) stays |= findings_alike(&again.items[i], suspicion);
        if (!stays) return suspicion;
    }
    return NULL;
}

static Finding moved_answer(const Verdict *verdict, const CaseVerdict *result) {
    Finding finding = {.kind = KIND_UNINITIALIZED, .place = result->findings.items[0].place};
    finding_say(finding.message, "the answer depends on memory that was never set");
    finding_say(finding.detail, "%s", result->findings.items[0].detail);
    finding_relate(&finding, (Place){0}, "with zeros in all new memory, the same case gives another answer");
    for (size_t i = 0; i < verdict->warnings.count; i++)
        if (pattern_find("uninitialized|before its value is set", verdict->warnings.items[i].message, NULL))
            finding_relate(&finding, verdict->warnings.items[i].place, "the compiler warns: %s",
                           verdict->warnings.items[i].message);
    finding_say(finding.idea,
                "A variable, and memory from malloc, new or CUDA, hold garbage until they are set. Look for "
                "a sum with no first value, and for elements that no loop or copy reaches.");
    return finding;
}

static void settle(const Grading *grading, size_t index, const Doubt *doubt, const CaseVerdict *with_zeros) {
    CaseVerdict *result = &grading->verdict->cases[index];
    if (!trace_case_ended(&with_zeros->trace, (int)index)) return;
    const Finding *suspicion = confirmed_suspicion(&doubt->suspicions, &with_zeros->trace, (int)index);
    if (!suspicion && (!doubt->answer || same_text(doubt->answer, suite_answer_hash(grading->suite, index))))
        return;
    Finding finding = suspicion            ? *suspicion
                      : doubt->clues.count ? doubt->clues.items[doubt->clues.count - 1]
                                           : moved_answer(grading->verdict, result);
    result->passed = false;
    result->findings.count = 0;
    LIST_ADD(result->findings, finding);
}

void settle_unset_values(const Grading *grading) {
    const Verdict *verdict = grading->verdict;
    size_t count = verdict->lab->cases.count;
    Doubt *doubts = allocate(count, sizeof *doubts);
    bool *chosen = allocate(count, sizeof *chosen), any = false, may_be_local = false;
    for (size_t i = 0; i < count; i++) {
        const CaseVerdict *result = &verdict->cases[i];
        bool is_wrong = has_wrong_answer(result);
        if (!result->passed && !is_wrong) continue;
        trace_collect(&result->trace, EVENT_SUSPICION, (int)i, &doubts[i].suspicions);
        trace_collect(&result->trace, EVENT_CLUE, (int)i, &doubts[i].clues);
        if (is_wrong && (doubts[i].clues.count || flag_at(result->evidence, "absurd")))
            doubts[i].answer = suite_answer_hash(grading->suite, i);
        any |= chosen[i] = doubts[i].suspicions.count || doubts[i].answer;
        may_be_local |= doubts[i].suspicions.count || (doubts[i].answer && !doubts[i].clues.count);
    }

    /* Only locals need another build, since the compiler fills them. */
    Grading zeros = {
        .verdict = grading->verdict, .suite = grading->suite, .program = grading->program, .zero_fill = true};
    Build build = lab_build(verdict->lab, verdict->backend);
    build.zero_locals = true;
    if (may_be_local) zeros.program = build_program(&build, &(Findings){0});
    const CaseVerdict *again = any && zeros.program ? run_cases_again(zeros, chosen) : NULL;
    for (size_t i = 0; again && i < count; i++)
        if (chosen[i]) settle(grading, i, &doubts[i], &again[i]);
    free(chosen);
    free(doubts);
}
