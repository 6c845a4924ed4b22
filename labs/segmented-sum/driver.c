/* The given half of the lab: each rank calls segmented_sum on a run of whole segments. */
#include "driver.h"

#include "segments.h"
#include "shares.h"

enum { LONGEST = 1 << 30, MOST_SEGMENTS = 1 << 20, MOST_PRINTED = 8 };

/* The simulator defines this. It is weak, so that the program also links without it. */
bool clinic_call_was_failed(void) __attribute__((weak));

/* The longer segments come first, so any run of them is cut by the same rule as the whole. */
static int start_of(int segment, int n, int segments) {
    return segment * (n / segments) + (segment < n % segments ? segment : n % segments);
}

static void solve(const Arrays *input, Arrays *answer) {
    int n = ARRAY_COUNT(input, "values", float), segments = *ARRAY(input, "segments", int),
        status = cudaSuccess;
    Slice mine = driver_slice(segments, driver_rank());
    int first = start_of(mine.first, n, segments),
        count = start_of(mine.first + mine.count, n, segments) - first;
    float *values = case_owns(share_copy(ARRAY(input, "values", float), (Slice){first, count}, 1));
    float *sums = case_owns(share_unset(mine.count));
    if (mine.count > 0) TIMED(status = (int)segmented_sum(values, count, mine.count, sums));
    share_collect(sums, ARRAY_ADD(answer, "sums", double, segments), segments, 1);

    /* Every rank gets an error if any had one. */
    MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    const char *error = status == cudaSuccess ? "" : cudaGetErrorName((cudaError_t)status);
    ARRAY_PUT(answer, "error", char, error, strlen(error) + 1);
    *ARRAY_ADD(answer, "failed calls", int, 1) =
        share_total(clinic_call_was_failed && clinic_call_was_failed());
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 0, LONGEST),
        segments = driver_number("SEGMENTS", arguments[1], 1, MOST_SEGMENTS);
    Attempt attempt = suite_attempt(suite_input("n=%d,segments=%d,values=counting", n, segments));
    const char *error = ARRAY(&attempt.answer, "error", char);
    if (*error) driver_refuse("segmented_sum failed: %s", error);
    if (driver_rank() != 0) return;
    printf("sums =");
    for (int s = 0; s < segments && s < MOST_PRINTED; s++)
        printf(" %.9g", ARRAY(&attempt.answer, "sums", double)[s]);
    printf("%s\nlargest relative error: %.2g\n", segments > MOST_PRINTED ? " ..." : "",
           attempt.largest_relative_error);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"segmented-sum N SEGMENTS", 2, 2, run, solve});
}
