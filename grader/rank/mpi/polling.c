/* Proves that a loop around MPI_Test or MPI_Iprobe is only waiting. No count of polls could, since the loop
 * may be doing work. But if the rank's whole memory is the same at two polls from one place, and it read no
 * clock in between, then it will go round in the same way until there is news. */
#include "rank/host/probe.h"
#include "rank/host/shadow.h"
#include "rank/mpi/buffer.h"
#include "rank/mpi/matching.h"
#include "rank/mpi/wait.h"
#include "rank/mpi/window.h"
#include "rank/queue/scheduler.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    FIRST_PROOF = 64,
    LONGEST_CYCLE = 256,
    GLANCE_BYTES = 512,
    POLLS_PER_YIELD = 32,
    NAP_NS = 500000,
    MAP_TEXT = 1 << 18
};

/* Pages that were never touched are skipped, so that reading them does not bring them into being. */
static uint64_t digest_region(uint64_t digest, uintptr_t start, uintptr_t end) {
    uintptr_t page = (uintptr_t)getpagesize();
    unsigned char resident[1024];
    for (uintptr_t base = start / page * page; base < end; base += sizeof resident * page) {
        uintptr_t span = end - base < sizeof resident * page ? end - base : sizeof resident * page;
        if (syscall(SYS_mincore, base, span, resident) != 0) continue;
        for (uintptr_t at = base; at < base + span; at += page) {
            uintptr_t from = at < start ? start : at;
            if (resident[(at - base) / page] & 1U)
                digest = digest_bytes(digest, (void *)from, at + page - from);
        }
    }
    return digest;
}

/* Of all private writable memory, but for the stack below the program's frames. 0 if it cannot be taken. */
static uint64_t fingerprint(const Call *call) {
    char map[MAP_TEXT];
    size_t length = 0;
    int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    for (long got; (got = syscall(SYS_read, file, map + length, sizeof map - 1 - length)) > 0;)
        length += (size_t)got;
    close(file);
    if (!length || length == sizeof map - 1) return 0;
    map[length] = '\0';
    uint64_t digest = 1;
    for (char *line = map; *line; line = strchr(line, '\n') + 1) {
        uintptr_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        uintptr_t frame = (uintptr_t)call->frame;
        if (strncmp(line, " rw-p", 5) == 0 && !shadow_is_mapping(start, end))
            digest = digest_region(digest, frame >= start && frame < end ? frame : start, end);
    }
    return digest;
}

/* Of the nearest frames only, to tell cheaply when a loop over several polls has come round. */
static uint64_t glance(const Call *call) { return digest_bytes(1, call->frame, GLANCE_BYTES); }

static bool everyone_waits(void) {
    for (int rank = 0; rank < match_table->size; rank++) {
        const RankState *state = &match_table->ranks[rank];
        bool polls = state->polls.count >= FIRST_PROOF && state->polls.news == state->news;
        if (!polls && !state->stopped && !rank_is_stuck(state)) return false;
    }
    return true;
}

/* The counters are in the match table, which is shared memory and so no part of a fingerprint. Each proof
 * that fails doubles the polls before the next, so a loop that works pays little. */
static void after_fruitless_poll(const Call *call, Wait *wait, uint32_t news) {
    RankState *state = own_state();
    if (state->polls.news != news || !state->polls.count) {
        state->polls.news = news;
        state->polls.count = 0;
        state->polls.next_proof = FIRST_PROOF;
        state->polls.fingerprint = 0;
    }
    uint64_t count = ++state->polls.count;
    if (state->polls.fingerprint) {
        bool came_round = glance(call) == state->polls.glance;
        if (!came_round && count < state->polls.next_proof + LONGEST_CYCLE) return;
        wait->polls = true;
        if (came_round && fingerprint(call) == state->polls.fingerprint) declare_stuck(call, wait, news);
        state->polls.fingerprint = 0;
        state->polls.next_proof = 4 * count;
    } else if (rank_is_stuck(state)) {
        let_mpich_work();
        sleep_until_woken(news, NAP_NS);
    } else if (count >= state->polls.next_proof && !windows_exist() && everyone_waits() &&
               rank_has_one_thread()) {
        state->polls.next_proof = count;
        state->polls.glance = glance(call);
        state->polls.fingerprint = fingerprint(call);
    } else if (count % POLLS_PER_YIELD == 1) {
        let_mpich_work();
        sched_yield();
    }
}

/* A program may count on one test to see a message that has been sent. So a test waits for a wildcard's
 * choice. */
static WaitProgress attempt_past_choices(Call *call, TryToFinish attempt, void *subject, Wait *wait,
                                         uint32_t *news) {
    for (;;) {
        *news = own_state()->news;
        scheduler_run();
        WaitProgress progress = attempt(call, subject, wait);
        leave_if_over();
        if (progress != PROGRESS_BLOCKED) return progress;
        if (choose_if_due(*news)) continue;
        if (!own_wildcard_awaits_choice()) {
            if (own_state()->news == *news) return progress;
            continue;
        }
        own_state()->wildcards.choosing_at = *news;
        sleep_until_woken(*news, NAP_NS);
        own_state()->wildcards.choosing_at = 0;
    }
}

bool poll_once(Call *call, TryToFinish attempt, void *subject) {
    Wait wait = {0};
    uint32_t news = 0;
    WaitProgress progress = attempt_past_choices(call, attempt, subject, &wait, &news);
    if (progress == PROGRESS_BLOCKED) after_fruitless_poll(call, &wait, news);
    if (progress == PROGRESS_WORKING) {
        polling_interrupted();
        sched_yield();
    }
    return progress == PROGRESS_DONE;
}
