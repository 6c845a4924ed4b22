#include "clinic/timing/contest.h"

#include "base/fields.h"
#include "base/finding.h"
#include "base/memory.h"
#include "clinic/system/trouble.h"
#include "clinic/timing/figures.h"
#include "clinic/timing/timing.h"

#include <math.h>

/* A shrink quarters the input. */
enum { TRIAL_SHRINK = 4, RANKS_SHRINK = 2, FURTHER_SHRINKS = 2 };
/* In seconds. A contestant also gets a few times what the library's whole call took, for slow machines. */
enum { LIBRARY_LIMIT = 120, CONTESTANT_LIMIT = 10, LIBRARY_CALLS_ALLOWED = 3 };
static const int rank_counts[] = {1, 2, 4};

/* One workload at one size. */
typedef struct {
    TimingOrder order;
    bool too_slow_before;
    json_t *library, *results[MOST_CONTESTANTS];
} Round;

typedef LIST(Round) Rounds;

json_t *measure_card(const char *program) {
    Timing timing = time_program(program, (TimingOrder){.peaks = true, .limit = LIBRARY_LIMIT, .ranks = 1});
    if (!timing.result) fail("the program that measures the card %s", timing.problem);
    return timing.result;
}

static Round open_round(const Contest *contest, int workload, int shrink) {
    TimingOrder order = {
        .workload = workload, .shrink = shrink, .limit = LIBRARY_LIMIT, .ranks = 1, .seed = contest->seed};
    Timing timing = time_program(contest->library_program, order);
    if (!timing.result) fail("%s: the run with NVIDIA's library %s", contest->lab, timing.problem);
    order.shrink = (int)number_at(timing.result, "shrink");
    order.limit =
        CONTESTANT_LIMIT + (int)ceil(LIBRARY_CALLS_ALLOWED * spread_of(timing.result, "whole").median);
    return (Round){.order = order, .library = timing.result};
}

/* NULL once the contestant has a problem. */
static json_t *accepted(Contestant *contestant, Timing timing, int ranks) {
    if (timing.result && spread_of(timing.result, "kernels").least <= 0)
        timing.problem = "launched no kernel";
    if (!timing.problem) return timing.result;
    contestant->problem = ranks > 1 ? format_text("on %d ranks, it %s", ranks, timing.problem)
                                    : format_text("it %s", timing.problem);
    return NULL;
}

static json_t *try_small_inputs(Contestant *contestant, const Round *first) {
    json_t *by_ranks = json_array();
    TimingOrder order = first->order;
    order.trial = true;
    order.shrink = TRIAL_SHRINK;
    if (!contestant->problem) accepted(contestant, time_program(contestant->program, order), 1);
    if (!flag_at(first->library, "uses_mpi")) return by_ranks;

    order.trial = false;
    order.shrink = first->order.shrink + RANKS_SHRINK;
    for (size_t i = 0; i < COUNT_OF(rank_counts) && !contestant->problem; i++) {
        order.ranks = rank_counts[i];
        const json_t *result = accepted(contestant, time_program(contestant->program, order), order.ranks);
        if (result) json_array_append_new(by_ranks, time_figures(contestant->code, result, order.ranks));
    }
    return by_ranks;
}

/* Whoever is too slow for a round gets a smaller one, in which the library is timed again. */
static void hold_rounds(Contest *contest, Round round, Rounds *rounds) {
    bool timed[MOST_CONTESTANTS] = {false};
    for (int further = 0;; further++) {
        bool again = false;
        for (size_t i = 0; i < contest->count; i++) {
            Contestant *contestant = &contest->contestants[i];
            if (contestant->problem || timed[i]) continue;
            Timing timing = time_program(contestant->program, round.order);
            timed[i] = !timing.too_slow || further == FURTHER_SHRINKS;
            again |= !timed[i];
            if (timed[i]) round.results[i] = accepted(contestant, timing, 1);
        }
        round.too_slow_before = further > 0;
        LIST_ADD(*rounds, round);
        if (!again) return;
        round = open_round(contest, round.order.workload, round.order.shrink + 1);
    }
}

static json_t *round_figures(const Contest *contest, const Round *round) {
    const json_t *library = round->library;
    json_t *entries = json_array();
    for (size_t i = 0; i < contest->count; i++)
        if (round->results[i] && !contest->contestants[i].problem)
            json_array_append_new(entries, speed_figures(contest->contestants[i].code, round->results[i],
                                                         library, contest->peak));
    json_array_append_new(entries, speed_figures("library", library, library, contest->peak));
    const char *reduced = round->too_slow_before ? "time" : round->order.shrink > 0 ? "memory" : NULL;
    return json_pack("{ss ss? ss ss sf sf so}", "size", text_at(library, "size"), "reduced_for", reduced,
                     "library", text_at(library, "library"), "precision", text_at(library, "precision"),
                     "flops", number_at(library, "flops"), "bytes", number_at(library, "bytes"), "entries",
                     entries);
}

json_t *hold_contest(Contest contest) {
    Round first = open_round(&contest, 0, LARGEST_THAT_FITS);
    json_t *small[MOST_CONTESTANTS] = {NULL};
    for (size_t i = 0; i < contest.count; i++) small[i] = try_small_inputs(&contest.contestants[i], &first);
    Rounds rounds = {0};
    hold_rounds(&contest, first, &rounds);
    for (int workload = 1; workload < (int)number_at(first.library, "workloads"); workload++)
        hold_rounds(&contest, open_round(&contest, workload, LARGEST_THAT_FITS), &rounds);

    json_t *workloads = json_array(), *by_ranks = json_array(), *problems = json_object();
    for (size_t i = 0; i < rounds.count; i++)
        json_array_append_new(workloads, round_figures(&contest, &rounds.items[i]));
    for (size_t i = 0; i < contest.count; i++) {
        const Contestant *contestant = &contest.contestants[i];
        if (contestant->problem)
            json_object_set_new(problems, contestant->code, json_lenient_string(contestant->problem));
        else
            json_array_extend(by_ranks, small[i]);
    }
    return json_pack("{so so so so}", "lab", json_lenient_string(contest.lab), "problems", problems,
                     "workloads", workloads, "by_ranks", by_ranks);
}
