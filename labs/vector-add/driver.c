/* The given half of the lab: each rank calls vector_add on a slice of the vectors. */
#include "driver.h"

#include "add.h"
#include "shares.h"

enum { LONGEST = 1 << 28 };

static void solve(const Arrays *input, Arrays *answer) {
    int n = ARRAY_COUNT(input, "a", float);
    Slice mine = driver_slice(n, driver_rank());
    float *a = case_owns(share_copy(ARRAY(input, "a", float), mine, 1));
    float *b = case_owns(share_copy(ARRAY(input, "b", float), mine, 1)),
          *c = case_owns(share_unset(mine.count));
    vector_add(a, b, c, mine.count);
    share_collect(c, ARRAY_ADD(answer, "c", double, n), n, 1);
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 0, LONGEST);
    Attempt attempt = suite_attempt(suite_input("n=%d", n));
    if (driver_rank() == 0) printf("%d sums, %d wrong\n", n, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"vector-add N", 1, 1, run, solve});
}
