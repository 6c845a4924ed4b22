/* The given half of the lab: it puts the vectors on rank 0, and calls dot_product on every rank. */
#include "driver.h"

#include "dot.h"

enum { LONGEST = 1 << 28 };

static void solve(const Arrays *input, Arrays *answer) {
    bool root = driver_rank() == 0;
    const double *a = root ? ARRAY(input, "a", double) : NULL, *b = root ? ARRAY(input, "b", double) : NULL;
    int n = root ? ARRAY_COUNT(input, "a", double) : 0;
    TIMED(*ARRAY_ADD(answer, "the dot product", double, 1) = dot_product(a, b, n, MPI_COMM_WORLD));
}

static void run(int count, char **arguments) {
    (void)count;
    Attempt attempt =
        suite_attempt(suite_input("n=%d,values=counting", driver_number("N", arguments[0], 0, LONGEST)));
    if (driver_rank() == 0) printf("%.0f\n", *ARRAY(&attempt.answer, "the dot product", double));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"dot-product N", 1, 1, run, solve});
}
