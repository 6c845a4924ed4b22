/* The given half of the lab: it gives each rank a stripe of both vectors, and calls multi_gpu_dot on all. */
#include "driver.h"

#include "dot.h"

#include <math.h>

enum { LONGEST = 1 << 28 };

/* A copy, so that reading past its end is caught. */
static double *stripe_of(const double *vector, Slice mine) {
    return memcpy(CASE_ARRAY(double, mine.count), vector + mine.first, (size_t)mine.count * sizeof(double));
}

static void solve(const Arrays *input, Arrays *answer) {
    Slice mine = driver_slice(ARRAY_COUNT(input, "a", double), driver_rank());
    double *a = stripe_of(ARRAY(input, "a", double), mine), *b = stripe_of(ARRAY(input, "b", double), mine);
    *ARRAY_ADD(answer, "the dot product", double, 1) = multi_gpu_dot(a, b, mine.count, MPI_COMM_WORLD);
}

/* With a[i] = b[i] = i + 1, the product is the sum of the first N squares. */
static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 0, LONGEST);
    Attempt attempt = suite_attempt(suite_input("n=%d,values=counting", n));
    double dot = *ARRAY(&attempt.answer, "the dot product", double),
           formula = n * (n + 1.0) * (2.0 * n + 1) / 6;
    if (driver_rank() == 0)
        printf("%.0f (relative error %.2g)\n", dot, fabs(dot - formula) / fmax(formula, 1));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"multi-gpu-dot N", 1, 1, run, solve});
}
