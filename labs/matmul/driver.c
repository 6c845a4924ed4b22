/* The given half of the lab: each rank calls matmul on a stripe of A's rows and all of B. */
#include "driver.h"

#include "matmul.h"
#include "shares.h"

enum { LONGEST_SIDE = 32768 };

static void solve(const Arrays *input, Arrays *answer) {
    int k = *ARRAY(input, "k", int), m = ARRAY_COUNT(input, "A", float) / k,
        n = ARRAY_COUNT(input, "B", float) / k;
    Slice rows = driver_slice(m, driver_rank());
    float *a = case_owns(share_copy(ARRAY(input, "A", float), rows, k)),
          *c = case_owns(share_unset(rows.count * n));
    matmul(a, ARRAY(input, "B", float), c, rows.count, n, k);
    share_collect(c, ARRAY_ADD(answer, "C", double, m *n), m, n);
}

static void run(int count, char **arguments) {
    (void)count;
    int m = driver_number("M", arguments[0], 0, LONGEST_SIDE),
        n = driver_number("N", arguments[1], 1, LONGEST_SIDE);
    int k = driver_number("K", arguments[2], 1, LONGEST_SIDE);
    Attempt attempt = suite_attempt(suite_input("m=%d,n=%d,k=%d,shape=repeating", m, n, k));
    if (driver_rank() == 0)
        printf("C is %d x %d: %d elements, %d wrong\n", m, n, m * n, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"matmul M N K", 3, 3, run, solve});
}
