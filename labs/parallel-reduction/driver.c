/* The given half of the lab: each rank calls reduce_sum on a slice, and rank 0 adds the results. */
#include "driver.h"

#include "reduce.h"
#include "shares.h"

enum { LONGEST = 1 << 28 };

static void solve(const Arrays *input, Arrays *answer) {
    Slice mine = driver_slice(ARRAY_COUNT(input, "values", float), driver_rank());
    float *slice = case_owns(share_copy(ARRAY(input, "values", float), mine, 1));
    double sum = 0;
    TIMED(sum = reduce_sum(slice, mine.count));
    MPI_Reduce(&sum, ARRAY_ADD(answer, "the sum", double, 1), 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
}

static void run(int count, char **arguments) {
    (void)count;
    Attempt attempt =
        suite_attempt(suite_input("n=%d,values=ones", driver_number("N", arguments[0], 0, LONGEST)));
    if (driver_rank() == 0) printf("%.0f\n", *ARRAY(&attempt.answer, "the sum", double));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"parallel-reduction N", 1, 1, run, solve});
}
