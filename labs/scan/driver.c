/* The given half of the lab: each rank works on a slice of the numbers, and the slices' results are joined.
 */
#include "driver.h"

#include "scan.h"
#include "shares.h"

/* Each rank's sums lack the total of the slices before it, which is one more scan. */
static void solve_sums(const int *in, int *out, int count, int n, Arrays *answer) {
    TIMED(prefix_sums(in, out, count));
    int64_t total = count > 0 ? (int64_t)out[count - 1] + in[count - 1] : 0, up_to = 0,
            *sums = CASE_ARRAY(int64_t, count);
    MPI_Scan(&total, &up_to, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++) sums[i] = up_to - total + out[i];
    share_gather(sums, ARRAY_ADD(answer, "the sums", int64_t, n), n, 1, MPI_INT64_T);
}

static void solve_keeping(const int *in, int *out, int count, int n, Arrays *answer) {
    int kept = keep_positive(in, out, count), all = share_total(kept), *slices = CASE_ARRAY(int, n),
        *counts = CASE_ARRAY(int, driver_ranks());
    share_gather(out, slices, n, 1, MPI_INT);
    MPI_Gather(&kept, 1, MPI_INT, counts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    *ARRAY_ADD(answer, "how many are kept", int64_t, 1) = all;
    int64_t *next = ARRAY_ADD(answer, "the kept numbers", int64_t, n);
    for (int rank = 0; rank < driver_ranks(); rank++) {
        Slice slice = driver_slice(n, rank);
        for (int i = 0; i < counts[rank] && i < slice.count; i++) *next++ = slices[slice.first + i];
    }
}

static void solve(const Arrays *input, Arrays *answer) {
    int n = ARRAY_COUNT(input, "numbers", int);
    Slice mine = driver_slice(n, driver_rank());
    int *in = CASE_ARRAY(int, mine.count), *out = CASE_ARRAY(int, mine.count);
    copy_bytes(in, ARRAY(input, "numbers", int) + mine.first, (size_t)mine.count * sizeof(int));
    memset(out, 0xFF, (size_t)mine.count * sizeof(int));
    (*ARRAY(input, "keep the positive", int) ? solve_keeping : solve_sums)(in, out, mine.count, n, answer);
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 1, 1 << 28);
    Attempt sums = suite_attempt(suite_input("n=%d,values=in turn", n));
    Attempt kept = suite_attempt(suite_input("n=%d,values=in turn,job=keep", n));
    if (driver_rank() != 0) return;
    printf("The last prefix sum is %ld: %s\n", (long)ARRAY(&sums.answer, "the sums", int64_t)[n - 1],
           sums.why_wrong ? "WRONG" : "all right");
    printf("%ld numbers are kept: %s\n", (long)*ARRAY(&kept.answer, "how many are kept", int64_t),
           kept.why_wrong ? "WRONG" : "all right");
}

int main(int argc, char **argv) { return driver_main(argc, argv, &(Driver){"scan N", 1, 1, run, solve}); }
