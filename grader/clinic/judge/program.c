#include "clinic/judge/program.h"

#include "base/text.h"
#include "clinic/judge/orders.h"
#include "clinic/judge/printed.h"
#include "clinic/judge/zero_fill.h"

#include <stdlib.h>

typedef struct {
    Trace trace;
    Findings findings;
    char *printed;
} Rerun;

RankLaunch plan_program_launch(int ranks, int seconds, int mebibytes) {
    enum { USUAL_SECONDS = 60, USUAL_MEBIBYTES = 4096, OUTPUT_BYTES = 64 << 20 };
    if (!seconds) seconds = USUAL_SECONDS;
    return (RankLaunch){
        .ranks = ranks,
        .settings = {.seconds = seconds,
                     .time.counts_host = true,
                     .stall_steps = (int64_t)(seconds < USUAL_SECONDS ? seconds : USUAL_SECONDS) *
                                    STALL_STEPS_PER_SECOND},
        .limits = {.seconds = seconds,
                   .memory_bytes = (int64_t)(mebibytes ? mebibytes : USUAL_MEBIBYTES) << 20,
                   .output_bytes = OUTPUT_BYTES},
        .attached = true};
}

static Rerun run_unseen(RankLaunch launch) {
    Rerun run = {0};
    size_t size = 0;
    launch.attached = false;
    launch.settings.inspection = (Inspection){0};
    launch.printed = open_memstream(&run.printed, &size);
    if (!launch.printed) out_of_memory();
    run.trace = launch_program(&launch);
    fclose(launch.printed);
    trace_findings(&run.trace, EVERY_CASE, &run.findings);
    return run;
}

static bool stalled_under_memcheck(const RankLaunch *launch, const Trace *trace) {
    bool stalled = launch_has_memcheck(launch) && trace->ran_out_of_time && !trace->memcheck_found_errors;
    if (stalled)
        fputs("The program did not end under compute-sanitizer, so it runs again without that check.\n",
              stderr);
    return stalled;
}

Trace run_shown(RankLaunch *launch, ProgramUses uses) {
    launch->skips_memcheck = uses.nccl;
    if (launch->backend == BACKEND_GPU && uses.clock) {
        fputs("This program reads a clock, so the slow checks come first, in a run that is not shown.\n",
              stderr);
        Rerun checked = run_unseen(*launch);
        launch->settings.lends_nothing = !stalled_under_memcheck(launch, &checked.trace) &&
                                         !findings_have_kind(&checked.findings, KIND_BUFFER_IN_USE);
        launch->skips_memcheck = !checked.trace.memcheck_found_errors;
        return launch_program(launch);
    }
    Trace trace = launch_program(launch);
    if (!stalled_under_memcheck(launch, &trace)) return trace;
    launch->skips_memcheck = true;
    return launch_program(launch);
}

static void lead_with(const Finding *cause, Findings *findings) {
    Findings all = {0};
    LIST_ADD(all, *cause);
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind != KIND_CRASH || findings->items[i].place.file)
            findings_merge(&all, &findings->items[i]);
    *findings = all;
}

/* A clue counts if the program prints something else with zeros in place of the garbage, and the same twice
 * without. */
static void settle_clues(const RankLaunch *launch, const Trace *trace, Findings *findings) {
    Findings clues = {0};
    trace_collect(trace, EVENT_CLUE, EVERY_CASE, &clues);
    if (!clues.count) return;
    RankLaunch with_zeros = *launch;
    with_zeros.settings.zero_fill = true;
    Rerun zeros = run_unseen(with_zeros), usual = run_unseen(*launch);
    if (zeros.findings.count || !printed_difference(usual.printed, zeros.printed).first ||
        printed_difference(usual.printed, run_unseen(*launch).printed).first)
        return;
    lead_with(&clues.items[0], findings);
}

/* The first run is repeated as well, since a program that seeds its numbers by the clock could look unset by
 * chance. */
void settle_suspicions(const Build *build, const RankLaunch *launch, const Trace *trace, Findings *findings) {
    settle_clues(launch, trace, findings);
    Findings suspicions = {0};
    trace_collect(trace, EVENT_SUSPICION, EVERY_CASE, &suspicions);
    if (!suspicions.count) return;
    Build zeroed = *build;
    zeroed.zero_locals = true;
    zeroed.warnings = NULL;
    RankLaunch with_zeros = *launch;
    with_zeros.settings.zero_fill = true;
    with_zeros.command = (Words){0};
    words_extend(&with_zeros.command, &launch->command);
    if (!(with_zeros.command.items[0] = build_program(&zeroed, &(Findings){0}))) return;
    Rerun zeros = run_unseen(with_zeros);
    const Finding *confirmed = confirmed_suspicion(&suspicions, &zeros.trace, EVERY_CASE);
    if (!confirmed) return;
    Rerun again = run_unseen(*launch);
    if (confirmed_suspicion(&(Findings){(Finding *)confirmed, 1, 1}, &again.trace, EVERY_CASE)) return;

    /* Garbage explains a crash or a stray index, but is itself explained by any other fault. */
    FindingKind first = findings->count ? findings->items[0].kind : KIND_CRASH;
    if (first == KIND_UNINITIALIZED || (first >= KIND_DEADLOCK && first <= KIND_BUFFER_IN_USE))
        findings_merge(findings, confirmed);
    else
        lead_with(confirmed, findings);
}

static bool places_by_arrival(const Trace *trace) {
    bool found = false;
    for (int rank = 0; rank < trace->ranks; rank++) {
        RankEvents choices = trace_events(trace, rank, EVENT_CHOICE, EVERY_CASE);
        for (size_t i = 0; i < choices.count; i++) found |= choices.items[i].choice.places_by_arrival;
    }
    return found;
}

static bool compare_printed(const RankLaunch *launch, const Rerun *usual, const Rerun *other,
                            Findings *findings, Findings *warnings) {
    Difference difference = printed_difference(usual->printed, other->printed);
    Finding outcome = {0}, race;
    if (!difference.first) return false;
    finding_say(outcome.message, "it prints \"%.150s\" in place of \"%.150s\"", difference.second,
                difference.first);
    outcome.kind = KIND_RACE;
    if (!describe_order_race(&usual->trace, &other->trace, EVERY_CASE, &outcome, &race) || !race.place.file)
        return false;
    if (!same_text(printed_difference(run_unseen(*launch).printed, other->printed).first, difference.first))
        return false;
    difference.is_answer |= places_by_arrival(&usual->trace);
    if (!difference.is_answer) race.kind = KIND_LIKELY_MISTAKE;
    findings_merge(difference.is_answer ? findings : warnings, &race);
    return difference.is_answer;
}

int try_program_orders(const RankLaunch *launch, int orders, Findings *findings, Findings *warnings) {
    Rerun usual = run_unseen(*launch);
    if (usual.findings.count && !counts_against_order(&usual.findings)) return ORDER_FAIR;
    for (RankLaunch next = *launch; ++next.settings.order < orders;) {
        Rerun other = run_unseen(next);
        const Rerun *good = usual.findings.count ? &other : &usual, *bad = good == &usual ? &other : &usual;
        Finding race;
        if (good->findings.count) continue;
        if (!bad->findings.count && compare_printed(launch, &usual, &other, findings, warnings))
            return next.settings.order;
        if (!counts_against_order(&bad->findings) ||
            !describe_order_race(&good->trace, &bad->trace, EVERY_CASE, bad->findings.items, &race))
            continue;
        findings->count = 0;
        LIST_ADD(*findings, race);
        return bad == &other ? next.settings.order : ORDER_FAIR;
    }
    return ORDER_FAIR;
}
