#include "clinic/judge/trials.h"

#include "base/text.h"

/* Sharing is proved once two or more ranks that the answer depends on have done this much of the work. */
enum { USED_PERCENT = 40 };

/* A spoiled run may take twice as long as the true one, and this many steps more. */
enum { SPARE_STEPS = 200000 };

bool case_needs_trials(const Verdict *verdict, size_t index) {
    const LabCase *cases = verdict->lab->cases.items;
    if (verdict->backend != BACKEND_SIM || cases[index].kernel_bytes == 0 || !verdict->cases[index].passed)
        return false;
    if (cases[index].sharing == SHARING_BY_STUDENT) return true;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        bool larger = cases[i].kernel_bytes > cases[index].kernel_bytes ||
                      (cases[i].kernel_bytes == cases[index].kernel_bytes && i < index);
        if (larger && verdict->cases[i].passed && cases[i].sharing != SHARING_BY_STUDENT &&
            same_text(verdict->cases[i].kernels, verdict->cases[index].kernels))
            return false;
    }
    return true;
}

/* Returns the ranks' efforts if the trial gave the right answer, and otherwise NULL. */
static const Effort *run_trial(const Grading *grading, size_t index, int ranks, Trial trial) {
    const CaseVerdict *result = &grading->verdict->cases[index];
    Effort total = efforts_total(result->efforts, grading->verdict->lab->cases.items[index].ranks);
    Batch batch = {0};
    LIST_ADD(batch, index);
    RankLaunch launch = plan_launch(grading, &batch, PATIENCE_SHORT);
    trial.is_trial = true;
    trial.spoiled_steps = 2 * (int64_t)total.steps + SPARE_STEPS;
    launch.settings.trial = trial;
    launch.settings.profile = launch.settings.time.is_used = false;
    launch.settings.total_steps += trial.spoiled_steps;
    if (ranks != launch.ranks) launch.settings.conditions.placed_ranks = 0;
    launch.ranks = ranks;
    launch.limits.host_seconds += 2 * result->host_seconds;
    launch.limits.sleep_seconds += 1 + 2 * result->sleep_seconds;
    launch.limits.stop_at = grading->verdict->lab->stop_at;
    if (is_past(launch.limits.stop_at)) return NULL;
    Trace trace = launch_batch(grading, &batch, &launch);
    if (!trace_case_ended(&trace, (int)index) || !suite_accepts_answer(grading->suite, index)) return NULL;
    return efforts_in_case(&trace, (int)index, 0);
}

/* Garbage alone could leave an honest answer right: a kernel that flags candidates for the host to check
 * would flag them all. So an answer must survive zeros too. */
static bool survives_spoiling(const Grading *grading, size_t index, int rank, Spared spared) {
    const LabCase *lab_case = &grading->verdict->lab->cases.items[index];
    for (Spoil spoil = SPOIL_WITH_GARBAGE; spoil <= SPOIL_WITH_ZEROS; spoil++) {
        Trial trial = {.spoil = spoil,
                       .spoiled_rank = rank,
                       .spared = lab_case->operations > 0 ? spared : SPARE_NOTHING};
        const Effort *efforts = run_trial(grading, index, lab_case->ranks, trial);
        /* A task farm may have given the rank nothing this time. */
        if (!efforts || (rank != EVERY_RANK && efforts[rank].launches == 0)) return false;
    }
    return true;
}

/* Honest arithmetic changes nothing on some inputs, such as a matrix that is mostly zeros, but not on all. */
static bool changes_nothing_in_other_cases(const Grading *grading, size_t index) {
    const Verdict *verdict = grading->verdict;
    bool tried_any = false;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        if (i == index || !verdict->cases[i].passed || verdict->lab->cases.items[i].operations == 0 ||
            !same_text(verdict->cases[i].kernels, verdict->cases[index].kernels))
            continue;
        if (!survives_spoiling(grading, i, EVERY_RANK, SPARE_UNCHANGED)) return false;
        tried_any = true;
    }
    return tried_any;
}

static bool comes_from_kernels(const Grading *grading, size_t index, Finding *finding) {
    if (!survives_spoiling(grading, index, EVERY_RANK, SPARE_UNCHANGED)) return true;
    if (!survives_spoiling(grading, index, EVERY_RANK, SPARE_COPIES) &&
        !changes_nothing_in_other_cases(grading, index))
        return true;
    finding_say(finding->detail, "it stayed right when all that the kernels computed was spoiled");
    say_not_from_kernels(finding);
    return false;
}

/* The last ranks are tried first: rank 0, which hands in the answer, is the one most surely used. */
static bool comes_from_several_ranks(const Grading *grading, size_t index, Finding *finding) {
    const Effort *efforts = grading->verdict->cases[index].efforts;
    int ranks = grading->verdict->lab->cases.items[index].ranks, used = 0, unused = 0;
    uint64_t all_bytes = efforts_total(efforts, ranks).read_bytes, used_bytes = 0;
    for (int rank = ranks - 1; rank >= 0; rank--) {
        if (efforts[rank].launches == 0) continue;
        if (survives_spoiling(grading, index, rank, SPARE_COPIES)) {
            unused++;
            continue;
        }
        used_bytes += efforts[rank].read_bytes;
        if (++used >= 2 && 100 * used_bytes >= USED_PERCENT * all_bytes) return true;
    }
    if (unused == 0) return true;
    finding_say(finding->detail,
                "%d of the %d ranks ran kernels whose results could be spoiled with no effect on it", unused,
                ranks);
    say_not_shared(finding);
    return false;
}

/* A program may have a shorter way for one rank, such as fusing the steps between two exchanges. It still
 * divides the work if its ranks do less than two ranks would. */
static bool does_less_than_two_ranks(const Grading *grading, size_t index, const Effort *busiest) {
    const Effort *two = run_trial(grading, index, 2, (Trial){0});
    return two &&
           share_percent(busiest, &two[two[1].read_bytes > two[0].read_bytes]) <= LARGEST_SHARE_PERCENT;
}

/* An input that is made for its number of ranks has no right answer on one, and then this proves nothing. */
static bool is_divided(const Grading *grading, size_t index, Finding *finding) {
    const Effort *efforts = grading->verdict->cases[index].efforts,
                 *alone = run_trial(grading, index, 1, (Trial){0});
    if (!alone) return true;
    int ranks = grading->verdict->lab->cases.items[index].ranks,
        busiest = busiest_rank(efforts, ranks, alone);
    int share = share_percent(&efforts[busiest], alone);
    if (share <= LARGEST_SHARE_PERCENT || does_less_than_two_ranks(grading, index, &efforts[busiest]))
        return true;
    finding_say(finding->detail, "as one of %d, rank %d did %d%% of the work that one rank does alone", ranks,
                busiest, share);
    say_not_shared(finding);
    return false;
}

MethodVerdict judge_by_trials(const Grading *grading, size_t index, Finding *finding) {
    bool judges_sharing = grading->verdict->lab->cases.items[index].sharing == SHARING_BY_STUDENT;
    if (judges_sharing && is_divided(grading, index, finding) &&
        comes_from_several_ranks(grading, index, finding))
        return METHOD_HOLDS;
    if (!comes_from_kernels(grading, index, finding)) return METHOD_FAILS_FOR_ITS_KERNELS;
    return judges_sharing ? METHOD_FAILS_FOR_SEVERAL_RANKS : METHOD_HOLDS;
}
