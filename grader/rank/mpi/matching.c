#include "rank/mpi/matching.h"

#include "rank/host/model_clock.h"
#include "rank/host/probe.h"
#include "rank/mpi/buffer.h"
#include "rank/mpi/wait.h"

#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A rank may work for long, or wait where the table cannot see it. So a choice waits only this long for it,
 * and all of a case's choices this long together. After that the match is still one that MPI allows, but may
 * not replay. */
static const double patience_seconds = 2, all_patience_seconds = 10;

static const double clearly_sooner = 0.1; /* milliseconds */

enum { LONGEST_STREAK = 4, LONGEST_SEARCH = 4096 };

#define FOR_QUEUE(id, queue) for (EntryId id = (queue).first; id; id = entry_at(id)->next)

static bool is_wildcard(const Entry *receive) { return receive->peer == MPI_ANY_SOURCE; }

static bool matches(const Entry *send, const Entry *receive) {
    return send->comm == receive->comm && (is_wildcard(receive) || receive->peer == send->owner_in_comm) &&
           (receive->tag == MPI_ANY_TAG || receive->tag == send->tag);
}

static void pair(EntryId send, EntryId receive) {
    entry_at(send)->timing.received_at = entry_at(receive)->timing.posted_at;
    entry_at(receive)->partner = send;
    entry_at(send)->matched = true;
    wake_rank(entry_at(send)->owner);
}

static EntryId first_send_for(const RankState *state, const Entry *receive) {
    FOR_QUEUE(send, state->sends) if (matches(entry_at(send), receive)) return send;
    return 0;
}

static EntryId first_receive_for(const RankState *state, EntryId send) {
    FOR_QUEUE(receive, state->receives) if (matches(entry_at(send), entry_at(receive))) return receive;
    return 0;
}

/* Only an unmatched wildcard can leave a send and a receive that fit each other in the queues. */
static bool is_claimed(const RankState *state, EntryId send) {
    return state->wildcards.pending && first_receive_for(state, send);
}

static void pair_queued(RankState *state, EntryId send, EntryId receive) {
    queue_remove(&state->sends, send);
    queue_remove(&state->receives, receive);
    state->wildcards.pending -= is_wildcard(entry_at(receive));
    pair(send, receive);
    wake_rank(entry_at(receive)->owner);
}

/* After a wildcard has gone: matches the named receives that it held back. */
static void settle(RankState *state) {
    for (EntryId receive = state->receives.first, next; receive && state->sends.first; receive = next) {
        next = entry_at(receive)->next;
        EntryId send = is_wildcard(entry_at(receive)) ? 0 : first_send_for(state, entry_at(receive));
        if (send && first_receive_for(state, send) == receive) pair_queued(state, send, receive);
    }
}

void post_receive(EntryId receive) {
    RankState *state = own_state();
    match_table_lock();
    EntryId send = is_wildcard(entry_at(receive)) ? 0 : first_send_for(state, entry_at(receive));
    if (send && !is_claimed(state, send) && queue_remove(&state->sends, send)) {
        pair(send, receive);
    } else {
        queue_add(&state->receives, receive);
        state->wildcards.pending += is_wildcard(entry_at(receive));
    }
    match_table_unlock();
}

bool post_send(EntryId send, int destination) {
    RankState *state = &match_table->ranks[destination];
    entry_at(send)->holders++; /* for the receiver */
    match_table_lock();
    EntryId receive = first_receive_for(state, send);
    bool held_back = receive && state->wildcards.pending &&
                     (is_wildcard(entry_at(receive)) || first_send_for(state, entry_at(receive)));
    if (receive && !held_back && queue_remove(&state->receives, receive))
        pair(send, receive);
    else
        queue_add(&state->sends, send);
    wake_rank(destination);
    match_table_unlock();
    return receive != 0;
}

/* A wildcard, and of each sender the first message that it could take. */
typedef struct {
    RankState *state;
    EntryId receive; /* 0 for a probe */
    const Entry *wildcard;
    uint64_t senders;
    EntryId sends[MOST_RANKS], chosen;
} CandidateSends;

static bool find_candidates(CandidateSends *found, RankState *state, EntryId receive, const Entry *wildcard) {
    found->state = state, found->receive = receive, found->wildcard = wildcard;
    found->senders = found->chosen = 0;
    int searched = 0;
    FOR_QUEUE(id, state->sends) {
        const Entry *send = entry_at(id);
        if (found->senders && ++searched > LONGEST_SEARCH) break;
        if (found->senders >> send->owner & 1 || !matches(send, wildcard)) continue;
        found->senders |= (uint64_t)1 << send->owner;
        found->sends[send->owner] = id;
        if (send->chosen && !found->chosen) found->chosen = id;
    }
    return found->senders != 0;
}

/* The earliest receive that has a send. No earlier one can claim its candidates, and it is a wildcard. */
static bool next_choice(RankState *state, CandidateSends *found) {
    if (!state->sends.first) return false;
    if (state->wildcards.pending)
        FOR_QUEUE(id, state->receives) if (find_candidates(found, state, id, entry_at(id))) return true;
    return state->wildcards.probing && find_candidates(found, state, 0, &state->wildcards.probe) &&
           !found->chosen;
}

static bool is_complete(const CandidateSends *candidates) {
    uint64_t others = candidates->senders & ~((uint64_t)1 << (candidates->state - match_table->ranks));
    return candidates->chosen || __builtin_popcountll(others) >= candidates->wildcard->senders;
}

/* The sender with the highest goes first. Taking turns keeps a task farm's shares even. */
static int64_t preference(const RankState *state, int sender) {
    const Settings *settings = probe_settings();
    int64_t recency = (int64_t)state->wildcards.last_chosen[sender] * MOST_RANKS;
    if (settings->order == ORDER_REVERSED) return sender - recency;
    if (settings->order == ORDER_GREEDY && state->wildcards.streak < LONGEST_STREAK) return recency - sender;
    if (settings->order <= ORDER_GREEDY) return -recency - sender;
    uint64_t words[] = {settings->seed, (uint64_t)settings->order, state->wildcards.choices,
                        (uint64_t)sender};
    return (int64_t)digest_bytes(1, words, sizeof words);
}

/* Where time is looked at, the usual order gives way to a message that would arrive clearly sooner, so that a
 * task farm balances as it really would. The host's measured computing varies a little between runs, and must
 * not decide. */
static int soonest_instead(const CandidateSends *candidates, uint64_t senders, int usual) {
    if (!time_model()->is_used || probe_settings()->order != ORDER_FAIR) return usual;
    double bar = entry_at(candidates->sends[usual])->timing.posted_at -
                 (time_model()->counts_host ? clearly_sooner : 0);
    for (int sender = 0; sender < match_table->size; sender++)
        if (senders >> sender & 1 && entry_at(candidates->sends[sender])->timing.posted_at < bar)
            bar = entry_at(candidates->sends[usual = sender])->timing.posted_at;
    return usual;
}

/* What was sent before a barrier goes before what was sent after it, as programs expect. */
static EntryId pick(const CandidateSends *candidates) {
    RankState *state = candidates->state;
    uint64_t phase = UINT64_MAX, earliest = 0;
    int best = 0;
    for (int sender = 0; sender < match_table->size; sender++) {
        if (!(candidates->senders >> sender & 1)) continue;
        uint64_t own = entry_at(candidates->sends[sender])->phase;
        if (own > phase) continue;
        if (own < phase || preference(state, sender) > preference(state, best)) best = sender;
        earliest = (own < phase ? 0 : earliest) | (uint64_t)1 << sender;
        phase = own;
    }
    best = soonest_instead(candidates, earliest, best);
    bool again = state->wildcards.choices && state->wildcards.last_chosen[best] == state->wildcards.choices;
    state->wildcards.streak = again ? state->wildcards.streak + 1 : 0;
    state->wildcards.last_chosen[best] = ++state->wildcards.choices;
    entry_at(candidates->sends[best])->rivals = earliest & ~((uint64_t)1 << best);
    return candidates->sends[best];
}

static void choose(const CandidateSends *candidates) {
    EntryId send = candidates->chosen ? candidates->chosen : pick(candidates);
    entry_at(send)->chosen = true;
    if (candidates->receive) {
        pair_queued(candidates->state, send, candidates->receive);
        settle(candidates->state);
    } else {
        wake_rank((int)(candidates->state - match_table->ranks));
    }
}

/* By system call, since the program's clocks are watched. */
static double seconds_now(void) {
    struct timespec now = {0};
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double seconds_awaited(void) {
    return match_table->choice_awaited_since > 0 ? seconds_now() - match_table->choice_awaited_since : 0;
}

bool choose_now(void) {
    CandidateSends candidates;
    match_table->choices_awaited += seconds_awaited();
    match_table->choice_awaited_since = 0;
    for (RankState *state = match_table->ranks; state < match_table->ranks + match_table->size; state++) {
        if (!next_choice(state, &candidates)) continue;
        choose(&candidates);
        return true;
    }
    return false;
}

static bool may_yet_send(const RankState *state) {
    return state != own_state() && !rank_is_waiting(state) && state->wildcards.choosing_at != state->news &&
           !state->stopped && !state->ended && !state->wildcards.unseen && !state->wildcards.overdue;
}

static bool others_have_had_their_turn(void) {
    if (match_table->choice_awaited_since == 0) match_table->choice_awaited_since = seconds_now();
    bool out_of_patience =
        seconds_awaited() > patience_seconds || match_table->choices_awaited > all_patience_seconds;
    for (RankState *state = match_table->ranks; state < match_table->ranks + match_table->size; state++) {
        if (!may_yet_send(state)) continue;
        if (!out_of_patience) return false;
        state->wildcards.overdue = true;
    }
    return true;
}

static bool has_wildcard_and_send(const RankState *state) {
    return (state->wildcards.pending || state->wildcards.probing) && state->sends.first;
}

bool choose_if_due(uint32_t news) {
    bool any = false, chose = false;
    for (int rank = 0; rank < match_table->size; rank++)
        any |= has_wildcard_and_send(&match_table->ranks[rank]);
    if (!any) return false;
    CandidateSends candidates;
    match_table_lock();
    any = false;
    for (int rank = 0; rank < match_table->size && !chose; rank++) {
        if (!next_choice(&match_table->ranks[rank], &candidates)) continue;
        any = true;
        chose = is_complete(&candidates);
    }
    if (chose) {
        choose(&candidates);
        match_table->choices_awaited += seconds_awaited();
        match_table->choice_awaited_since = 0;
    } else if (any && own_state()->news == news && others_have_had_their_turn()) {
        chose = choose_now();
    }
    match_table_unlock();
    return chose;
}

bool own_wildcard_awaits_choice(void) {
    if (!has_wildcard_and_send(own_state())) return false;
    CandidateSends candidates;
    match_table_lock();
    bool awaits = next_choice(own_state(), &candidates);
    match_table_unlock();
    return awaits;
}

void choose_own_wildcards(void) {
    match_table_lock();
    for (CandidateSends candidates; next_choice(own_state(), &candidates);) choose(&candidates);
    match_table_unlock();
}

bool withdraw_receive(EntryId receive) {
    RankState *state = own_state();
    choose_own_wildcards();
    match_table_lock();
    bool withdrawn = queue_remove(&state->receives, receive);
    state->wildcards.pending -= withdrawn && is_wildcard(entry_at(receive));
    settle(state);
    match_table_unlock();
    return withdrawn;
}

/* A send that a posted receive fits is past cancelling. */
bool withdraw_send(EntryId send, int destination) {
    RankState *state = &match_table->ranks[destination];
    match_table_lock();
    for (CandidateSends candidates; state->wildcards.pending && next_choice(state, &candidates);)
        choose(&candidates);
    bool withdrawn = queue_remove(&state->sends, send);
    match_table_unlock();
    return withdrawn;
}

EntryId look_for_send(const Entry *wanted, EntryId take) {
    RankState *state = own_state();
    CandidateSends candidates;
    match_table_lock();
    EntryId send = !is_wildcard(wanted)                             ? first_send_for(state, wanted)
                   : find_candidates(&candidates, state, 0, wanted) ? candidates.chosen
                                                                    : 0;
    if (send && is_claimed(state, send)) send = 0;
    if (send && take && queue_remove(&state->sends, send)) pair(send, take);
    state->wildcards.probing = !send && is_wildcard(wanted);
    if (state->wildcards.probing) memcpy(&state->wildcards.probe, wanted, offsetof(Entry, payload));
    match_table_unlock();
    return send;
}

void stop_looking(void) { own_state()->wildcards.probing = false; }

void log_choice(Entry *send, const Site *wildcard, bool places_by_arrival) {
    if (send->rivals || places_by_arrival)
        probe_choice((OrderChoice){site_place(wildcard), send->owner, places_by_arrival, send->rivals});
    if (send->rivals) {
        own_state()->wildcards.latest_site = *wildcard;
        own_state()->wildcards.latest_sender = send->owner;
        own_state()->wildcards.latest_rivals = send->rivals;
    }
    send->rivals = 0;
}

/* So that a case chooses in the same way when it runs alone. */
static void begin_case(void) {
    if (!match_table) return;
    RankState *state = own_state();
    match_table_lock();
    memset(state->wildcards.last_chosen, 0, sizeof state->wildcards.last_chosen);
    state->wildcards.choices = state->wildcards.latest_rivals = 0;
    state->wildcards.streak = 0;
    match_table->choices_awaited = 0;
    match_table_unlock();
}

__attribute__((constructor)) static void listen_to_probe(void) { probe_listen(PROBE_CASE_BEGIN, begin_case); }
