#include "clinic/judge/orders.h"

#include "clinic/judge/cases.h"

#include <stdlib.h>

enum { ORDERS_IN_A_CHECK = 4 };

bool had_choice(const Trace *trace, int index) {
    bool found = false;
    for (int rank = 0; rank < trace->ranks && !found; rank++) {
        RankEvents choices = trace_events(trace, rank, EVENT_CHOICE, index);
        found = choices.count > 0;
        free(choices.items);
    }
    return found;
}

bool counts_against_order(const Findings *findings) {
    return findings->count && findings->items[0].kind != KIND_TIMEOUT &&
           findings->items[0].kind != KIND_METHOD;
}

typedef LIST(OrderChoice) Choices;

static Choices choices_of(const Trace *trace, int rank, int index, bool of_locks) {
    RankEvents events = trace_events(trace, rank, EVENT_CHOICE, index);
    Choices choices = {0};
    for (size_t i = 0; i < events.count; i++)
        if ((events.items[i].choice.sender == LOCK_CHOICE) == of_locks)
            LIST_ADD(choices, events.items[i].choice);
    free(events.items);
    return choices;
}

static void relate_outcome(Finding *race, const Finding *outcome) {
    finding_relate(race, outcome->place.line ? outcome->place : (Place){0}, "that leads to: %s%s%s",
                   outcome->message, *outcome->detail ? ": " : "", outcome->detail);
}

static bool describe_wildcard(const Trace *good, const Trace *bad, int index, int rank, Finding *race) {
    Choices first = choices_of(good, rank, index, false), second = choices_of(bad, rank, index, false);
    for (size_t i = 0; i < first.count && i < second.count; i++) {
        const OrderChoice *one = &first.items[i], *other = &second.items[i];
        if (one->sender == other->sender || !place_same_line(one->place, other->place)) continue;
        *race = (Finding){.kind = KIND_RACE, .place = other->place, .rank = rank};
        finding_say(race->message, "the outcome depends on which message this wildcard receive takes");
        finding_say(race->detail, "on rank %d, the messages of ranks %d and %d both fit it", rank,
                    one->sender, other->sender);
        finding_relate(race, (Place){0}, "in one run it took rank %d's, and all went well", one->sender);
        finding_relate(race, other->place, "in another it took rank %d's", other->sender);
        finding_say(
            race->idea,
            "MPI_ANY_SOURCE takes whichever message is there first, and that changes from run to run. The "
            "status says who sent it. A message that is meant for another receive needs a tag of its own.");
        return true;
    }
    return false;
}

bool describe_order_race(const Trace *good, const Trace *bad, int index, const Finding *outcome,
                         Finding *race) {
    for (int rank = 0; rank < bad->ranks; rank++) {
        if (!describe_wildcard(good, bad, index, rank, race)) continue;
        relate_outcome(race, outcome);
        return true;
    }
    /* What a lock's order lays bare has its own line, which says more than the lock's. */
    for (int rank = 0; rank < bad->ranks; rank++) {
        Choices locks = choices_of(bad, rank, index, true);
        if (!locks.count) continue;
        *race = *outcome;
        finding_relate(race, locks.items[0].place,
                       "this shows only when the threads take this lock in another order");
        return true;
    }
    return false;
}

/* Returns whether the case is settled. */
static bool compare_orders(CaseVerdict *usual, const CaseVerdict *other, int index) {
    const CaseVerdict *good = usual->passed ? usual : other, *bad = usual->passed ? other : usual;
    Finding race;
    if (!good->passed || !counts_against_order(&bad->findings) ||
        !describe_order_race(&good->trace, &bad->trace, index, &bad->findings.items[0], &race))
        return false;
    usual->evidence = bad->evidence;
    usual->order = bad->order;
    usual->passed = false;
    usual->findings = (Findings){0};
    LIST_ADD(usual->findings, race);
    return true;
}

void try_other_orders(const Grading *grading) {
    CaseVerdict *cases = grading->verdict->cases;
    size_t count = grading->verdict->lab->cases.count, open = 0;
    bool *chosen = allocate(count, sizeof *chosen);
    for (size_t i = 0; i < count; i++)
        open += chosen[i] = had_choice(&cases[i].trace, (int)i) &&
                            (cases[i].passed || counts_against_order(&cases[i].findings));
    for (Grading other = *grading; open && ++other.order < ORDERS_IN_A_CHECK;) {
        other.shows_output = false;
        const CaseVerdict *again = run_cases_again(other, chosen);
        for (size_t i = 0; i < count; i++) {
            if (!chosen[i] || !compare_orders(&cases[i], &again[i], (int)i)) continue;
            chosen[i] = false;
            open--;
        }
    }
    free(chosen);
}
