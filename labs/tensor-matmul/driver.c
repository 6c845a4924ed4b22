/* The given half of the lab: each rank calls apply_layer on a stripe of X's rows and all of W. */
#include "driver.h"

#include "product.h"
#include "shares.h"

enum { LONGEST_SIDE = 16384 };

static void solve(const Arrays *input, Arrays *answer) {
    int k = *ARRAY(input, "k", int), m = ARRAY_COUNT(input, "X", float) / k,
        n = ARRAY_COUNT(input, "W", float) / k;
    Slice rows = driver_slice(m, driver_rank());
    HalfBits *x = CASE_ARRAY(HalfBits, rows.count * k), *w = CASE_ARRAY(HalfBits, n * k);
    halves_from_floats(x, ARRAY(input, "X", float) + rows.first * k, rows.count * k);
    halves_from_floats(w, ARRAY(input, "W", float), n * k);
    float *y = case_owns(share_unset(rows.count * n));
    TIMED(apply_layer(x, w, y, rows.count, n, k));
    share_collect(y, ARRAY_ADD(answer, "Y", double, m *n), m, n);
}

static void run(int count, char **arguments) {
    (void)count;
    int m = driver_number("M", arguments[0], 0, LONGEST_SIDE),
        n = driver_number("N", arguments[1], 1, LONGEST_SIDE),
        k = driver_number("K", arguments[2], 1, LONGEST_SIDE);
    Attempt attempt = suite_attempt(suite_input("m=%d,n=%d,k=%d", m, n, k));
    if (driver_rank() == 0) printf("Y is %d x %d: %d wrong\n", m, n, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"tensor-matmul M N K", 3, 3, run, solve});
}
