/* The MPI layer's matching and its proof of deadlock, against a naive matcher that follows the standard's
 * words. Random scripts of sends and receives go to both. tests/script_player.c plays a script on real ranks.
 */
#include "tests/harness/test.h"

#include <stdlib.h>

enum { RANKS = 3, TAGS = 3, COMMUNICATORS = 2, ANY = -1, UNMATCHED = -1 };
enum { SEEDS = 3, ROUNDS = 60, ROUND_LENGTH = 24, BLOCKING_SCRIPTS = 12, BLOCKING_MESSAGES = 5 };

typedef struct {
    bool sends;
    int rank, peer, tag, communicator;
    int partner; /* its place in the script */
} Operation;

static int below(int limit) { return (int)(random() % limit); }

static bool fit(const Operation *send, const Operation *receive) {
    return send->sends && !receive->sends && send->peer == receive->rank &&
           send->communicator == receive->communicator &&
           (receive->peer == ANY || receive->peer == send->rank) &&
           (receive->tag == ANY || receive->tag == send->tag);
}

/* Nothing overtakes: each operation takes the earliest of those waiting that fits it. */
static void match_in_order(Operation *script, int length) {
    for (int now = 0; now < length; now++) {
        script[now].partner = UNMATCHED;
        for (int waiting = 0; waiting < now && script[now].partner == UNMATCHED; waiting++) {
            bool fits = fit(&script[waiting], &script[now]) || fit(&script[now], &script[waiting]);
            if (!fits || script[waiting].partner != UNMATCHED) continue;
            script[waiting].partner = now;
            script[now].partner = waiting;
        }
    }
}

static const char *script_text(const Operation *script, int length) {
    const char *text = format_text("%d\n", length);
    for (const Operation *one = script; one < script + length; one++)
        text = format_text("%s%d %d %d %d %d\n", text, one->sends, one->rank, one->peer, one->tag,
                           one->communicator);
    return text;
}

static Outcome play(const char *mode, const char *scripts) {
    return CLINIC("run", "-n", format_text("%d", RANKS), kit_path("grader/tests/script_player.c"), "--", mode,
                  write_text("scripts", scripts));
}

static Operation random_operation(void) {
    Operation one = {.sends = below(2)};
    one.rank = below(RANKS);
    one.peer = !one.sends && below(3) == 0 ? ANY : below(RANKS);
    one.tag = !one.sends && below(3) == 0 ? ANY : below(TAGS);
    one.communicator = below(4) == 0 ? COMMUNICATORS - 1 : 0;
    return one;
}

TEST_LOOP(each_receive_gets_the_message_that_the_standard_says, SEEDS) {
    srandom((unsigned)_i + 1);
    const char *scripts = "", *expected = "";
    int matches = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Operation script[ROUND_LENGTH];
        for (int i = 0; i < ROUND_LENGTH; i++) script[i] = random_operation();
        match_in_order(script, ROUND_LENGTH);
        scripts = format_text("%s%s", scripts, script_text(script, ROUND_LENGTH));
        for (int i = 0; i < ROUND_LENGTH; i++) {
            if (script[i].sends) continue;
            expected = format_text("%s%d ", expected, script[i].partner);
            matches += script[i].partner != UNMATCHED;
        }
        expected = format_text("%s\n", expected);
    }
    Outcome run = play("nonblocking", scripts);
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, expected);
    ck_assert_int_gt(matches, 2 * ROUNDS);
}

static const Operation *next_of(const Operation *script, int length, int rank) {
    for (const Operation *one = script; one < script + length; one++)
        if (one->rank == rank && one->partner == UNMATCHED) return one;
    return NULL;
}

/* With no buffering, a send and its receive happen together, when each is the next thing that its rank does.
 */
static bool deadlocks(Operation *script, int length) {
    int left = length;
    for (int pass = 0; pass < length; pass++) {
        for (int rank = 0; rank < RANKS; rank++) {
            const Operation *send = next_of(script, length, rank);
            const Operation *receive = send ? next_of(script, length, send->peer) : NULL;
            if (!receive || !fit(send, receive)) continue;
            script[send - script].partner = (int)(receive - script);
            script[receive - script].partner = (int)(send - script);
            left -= 2;
        }
    }
    return left > 0;
}

/* Each message's two halves stand together, which cannot deadlock, until two operations of one rank change
 * places. */
TEST(a_deadlock_is_reported_just_when_there_is_one) {
    srandom(1);
    int deadlocked = 0;
    for (int i = 0; i < BLOCKING_SCRIPTS; i++) {
        Operation script[2 * BLOCKING_MESSAGES];
        int length = (int)COUNT_OF(script);
        for (int at = 0; at < length; at += 2) {
            int from = below(RANKS), to = (from + 1 + below(RANKS - 1)) % RANKS, tag = below(TAGS);
            script[at] = (Operation){true, from, to, tag, 0, UNMATCHED};
            script[at + 1] = (Operation){false, to, from, below(2) ? ANY : tag, 0, UNMATCHED};
        }
        int a = below(length / 2), b = a + 1;
        while (b < length - 1 && script[b].rank != script[a].rank) b++;
        Operation moved = script[a];
        script[a] = script[b];
        script[b] = moved;
        const char *text = script_text(script, length);
        bool expected = deadlocks(script, length);
        Outcome run = play("blocking", text);
        const char *kind = text_at(outcome_first_finding(&run), "kind");
        ck_assert_msg(run.status == expected && same_text(kind, expected ? "deadlock" : ""), "%s%s", text,
                      run.err);
        deadlocked += expected;
    }
    ck_assert_msg(deadlocked >= 3 && deadlocked <= BLOCKING_SCRIPTS - 3, "%d: too one-sided a test",
                  deadlocked);
}
