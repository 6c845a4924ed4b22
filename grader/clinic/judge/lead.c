#include "clinic/judge/lead.h"

#include "base/phrase.h"
#include "base/text.h"
#include "clinic/judge/cases.h"
#include "clinic/judge/conditions.h"
#include "clinic/judge/evidence.h"
#include "clinic/system/clock.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

/* One more than each power of two, since faults gather at the edges of warps and blocks. */
static const json_int_t tried_sizes[] = {1, 2, 3, 5, 9, 17, 33, 65, 129, 257, 513, 1025, 2049, 4097};

static bool has_alike(const Findings *findings, const Finding *finding) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings_alike(&findings->items[i], finding)) return true;
    return false;
}

size_t simplest_case_with(const Grading *grading, const Finding *finding) {
    size_t simplest = 0;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < grading->verdict->lab->cases.count; i++) {
        if (!has_alike(&grading->verdict->cases[i].findings, finding) ||
            suite_input_bytes(grading->suite, i) >= least)
            continue;
        least = suite_input_bytes(grading->suite, simplest = i);
    }
    return simplest;
}

/* The method is judged on the cases as their author made them, and all together. */
static LabCase on_its_own(LabCase lab_case) {
    lab_case.input = json_copy(lab_case.input);
    lab_case.kernel_bytes = lab_case.operations = lab_case.thread_operations = 0;
    lab_case.sharing = SHARING_UNJUDGED;
    return lab_case;
}

LabCases shrunk_cases(const Manifest *manifest, const LabCase *lab_case) {
    LabCases cases = {0};
    for (size_t i = 0; i < COUNT_OF(tried_sizes); i++) {
        LabCase smaller = on_its_own(*lab_case);
        const char *key = NULL;
        json_t *least = NULL;
        json_object_foreach(manifest->least_sizes, key, least) {
            json_int_t size =
                tried_sizes[i] > json_integer_value(least) ? tried_sizes[i] : json_integer_value(least);
            if (size < json_integer_value(json_object_get(smaller.input, key)))
                json_object_set_new(smaller.input, key, json_integer(size));
        }
        bool is_new = !json_equal(smaller.input, lab_case->input) &&
                      (!cases.count || !json_equal(smaller.input, cases.items[cases.count - 1].input));
        if (is_new) LIST_ADD(cases, smaller);
    }
    return cases;
}

static const char *changed_sizes(const LabCase *original, const LabCase *smaller, const char *equals,
                                 const char *separator) {
    const char *text = "", *key = NULL;
    json_t *size = NULL;
    json_object_foreach(smaller->input, key, size) {
        if (!json_equal(size, json_object_get(original->input, key)))
            text = joined(text, separator, format_text("%s%s%lld", key, equals, json_integer_value(size)));
    }
    return text;
}

static void shrink_lead(const Grading *grading) {
    Verdict *verdict = grading->verdict;
    const LabCase *original = &verdict->lab->cases.items[verdict->lead.index];
    Lab *lab = allocate(1, sizeof *lab);
    *lab = *verdict->lab;
    lab->cases = shrunk_cases(&lab->manifest, original);
    if (!lab->cases.count) return;
    SuiteRun *suite = allocate(1, sizeof *suite);
    *suite = suite_draw_more(grading->suite, lab, verdict->seed);
    Verdict small = {.lab = lab,
                     .backend = verdict->backend,
                     .seed = verdict->seed,
                     .cases = allocate(lab->cases.count, sizeof(CaseVerdict))};
    run_cases(
        &(Grading){.verdict = &small, .suite = suite, .program = grading->program, .stops_at_finding = true});

    Finding *first = &verdict->findings.items[0];
    for (size_t i = 0; i < lab->cases.count; i++) {
        const Findings *findings = &small.cases[i].findings;
        if (!findings->count || !findings_alike(&findings->items[0], first)) continue;
        *first = findings->items[0];
        finding_relate(first, (Place){0}, "first seen in the case \"%s\", on %s, and shown here with %s",
                       original->name, counted((uint64_t)original->ranks, "rank").text,
                       changed_sizes(original, &lab->cases.items[i], " = ", ", "));
        conditions_relate(original, first);
        verdict->lead = (Lead){suite, i, &small.cases[i],
                               format_text("%s,%s", verdict->lead.choice,
                                           changed_sizes(original, &lab->cases.items[i], "=", ",")),
                               true};
        return;
    }
}

void choose_lead(const Grading *grading) {
    Verdict *verdict = grading->verdict;
    const Finding *first = verdict->findings.items;
    if (!verdict->findings.count || first->kind == KIND_METHOD) return;
    size_t index = first->kind == KIND_WRONG_ANSWER ? (size_t)(smallest_wrong_case(verdict) - verdict->cases)
                                                    : simplest_case_with(grading, first);
    verdict->lead = (Lead){grading->suite, index, &verdict->cases[index],
                           format_text("%d", verdict->lab->cases.items[index].number + 1), false};
    if (verdict->lab->shrinks && verdict->backend == BACKEND_SIM && first->kind != KIND_TIMEOUT &&
        verdict->cases[index].order == ORDER_FAIR)
        shrink_lead(grading);
}

static const LabCase *case_named(const Lab *lab, const char *choice, int number) {
    const LabCase *found = NULL;
    const char *list = "";
    int partly = 0;
    for (const LabCase *one = lab->cases.items; one < lab->cases.items + lab->cases.count; one++) {
        if (same_text(one->name, choice) || one->number + 1 == number) return one;
        if (!number && strcasestr(one->name, choice)) found = one, partly++;
        list = format_text("%s\n%3d  %s", list, one->number + 1, one->name);
    }
    if (partly != 1)
        fail("\"%s\" names %s of the cases of %s. Give a number or a name:%s", choice,
             partly ? "several" : "none", lab->name, list);
    return found;
}

static void set_size(const Manifest *manifest, LabCase *lab_case, const char *setting) {
    Match size;
    const json_t *least = pattern_find("^(.+)=([0-9]{1,9})$", setting, &size)
                              ? json_object_get(manifest->least_sizes, size.group[1])
                              : NULL;
    json_int_t most = least ? json_integer_value(json_object_get(lab_case->input, size.group[1])) : 0;
    if (!least || !most) fail("\"%s\" sets no size that this case can shrink", setting);
    if (match_number(&size, 2) < json_integer_value(least) || match_number(&size, 2) > most)
        fail("in this case %s can be from %lld to %lld", size.group[1], json_integer_value(least), most);
    json_object_set_new(lab_case->input, size.group[1], json_integer(match_number(&size, 2)));
}

const Lab *lab_with_case(const Lab *lab, const char *choice) {
    Match parts;
    bool by_number = pattern_find("^([0-9]{1,6})(,(.*=.*))?$", choice, &parts);
    LabCase chosen = on_its_own(*case_named(lab, choice, by_number ? match_number(&parts, 1) : 0));
    for (char *rest = by_number && parts.group[3][0] ? parts.group[3] : NULL; rest;)
        set_size(&lab->manifest, &chosen, strsep(&rest, ","));
    Lab *one = allocate(1, sizeof *one);
    *one = *lab;
    one->shrinks = false;
    one->cases = (LabCases){0};
    LIST_ADD(one->cases, chosen);
    return one;
}

RankLaunch plan_lead_launch(const Verdict *verdict) {
    const Lead *lead = &verdict->lead;
    Verdict own = {.lab = lead->suite->lab, .backend = verdict->backend, .seed = verdict->seed};
    Grading grading = {
        .verdict = &own, .suite = lead->suite, .program = verdict->program, .order = lead->result->order};
    return plan_launch(&grading, &(Batch){&(size_t){lead->index}, 1, 1}, PATIENCE_FULL);
}

void follow_lead(Verdict *verdict) {
    const Finding *first = verdict->findings.items;
    if (!verdict->lead.result || verdict->backend != BACKEND_SIM || !first->thread_count ||
        first->kind == KIND_TIMEOUT)
        return;
    RankLaunch launch = plan_lead_launch(verdict);
    if (is_past(launch.limits.stop_at)) return;
    launch.settings.inspection = (Inspection){.rank = first->rank, .thread_count = first->thread_count};
    memcpy(launch.settings.inspection.threads, first->threads, sizeof first->threads);
    Trace trace = launch_program(&launch);
    RankEvents steps = trace_events(&trace, first->rank, EVENT_STEP, EVERY_CASE);
    for (const RankEvent *event = steps.items; event < steps.items + steps.count; event++)
        if (event->step.thread >= 0 && event->step.thread < FINDING_MOST_THREADS)
            LIST_ADD(verdict->last_steps[event->step.thread], event->step);
    free(steps.items);
}
