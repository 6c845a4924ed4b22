/* The given half of the lab: each rank calls attend on some of the heads. */
#include "driver.h"

#include "attention.h"
#include "shares.h"

enum { MOST_HEADS = 64, MOST_TOKENS = 8192 };

static const HalfBits *own_halves(const Arrays *input, const char *name, Slice heads, int each) {
    HalfBits *halves = CASE_ARRAY(HalfBits, heads.count * each);
    halves_from_floats(halves, ARRAY(input, name, float) + heads.first * each, heads.count * each);
    return halves;
}

static void solve(const Arrays *input, Arrays *answer) {
    int tokens = *ARRAY(input, "tokens", int), each = tokens * WIDTH,
        heads = ARRAY_COUNT(input, "keys", float) / each;
    Slice mine = driver_slice(heads, driver_rank());
    const HalfBits *queries = own_halves(input, "queries", mine, each),
                   *keys = own_halves(input, "keys", mine, each),
                   *values = own_halves(input, "values", mine, each);
    float *out = case_owns(share_unset(mine.count * each));
    TIMED(attend(queries, keys, values, out, mine.count, tokens));
    share_collect(out, ARRAY_ADD(answer, "the result", double, heads *each), heads, each);
}

static void run(int count, char **arguments) {
    (void)count;
    int heads = driver_number("HEADS", arguments[0], 1, MOST_HEADS),
        tokens = driver_number("TOKENS", arguments[1], 1, MOST_TOKENS);
    Attempt attempt = suite_attempt(suite_input("heads=%d,tokens=%d", heads, tokens));
    if (driver_rank() == 0) printf("%d heads of %d tokens: %d wrong\n", heads, tokens, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"attention HEADS TOKENS", 2, 2, run, solve});
}
