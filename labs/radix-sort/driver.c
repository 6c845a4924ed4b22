/* The given half of the lab: each rank sorts a slice of the pairs, and rank 0 merges the slices. A pair's
 * value is minus the place where it stood at first, so that sorting ties by value does not pass for stable.
 */
#include "driver.h"

#include "shares.h"
#include "sort.h"

static void merge(const int *keys, const int *values, int n, Arrays *answer) {
    int64_t *all_keys = ARRAY_ADD(answer, "the keys", int64_t, n),
            *all_values = ARRAY_ADD(answer, "the values", int64_t, n);
    int ranks = driver_ranks();
    Slice *left = CASE_ARRAY(Slice, ranks);
    for (int rank = 0; rank < ranks; rank++) left[rank] = driver_slice(n, rank);
    for (int i = 0; i < n; i++) {
        Slice *least = left;
        for (Slice *other = left + 1; other < left + ranks; other++)
            if (other->count > 0 && (least->count == 0 || keys[other->first] < keys[least->first]))
                least = other;
        all_keys[i] = keys[least->first];
        all_values[i] = values[least->first++];
        least->count--;
    }
}

static void solve(const Arrays *input, Arrays *answer) {
    int n = ARRAY_COUNT(input, "keys", int);
    Slice mine = driver_slice(n, driver_rank());
    int *keys = CASE_ARRAY(int, mine.count), *values = CASE_ARRAY(int, mine.count),
        *all_keys = CASE_ARRAY(int, n), *all_values = CASE_ARRAY(int, n);
    copy_bytes(keys, ARRAY(input, "keys", int) + mine.first, (size_t)mine.count * sizeof(int));
    for (int i = 0; i < mine.count; i++) values[i] = -(mine.first + i);
    TIMED(sort_pairs(keys, values, mine.count));
    share_gather(keys, all_keys, n, 1, MPI_INT);
    share_gather(values, all_values, n, 1, MPI_INT);
    merge(all_keys, all_values, n, answer);
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 0, 1 << 26);
    Attempt attempt = suite_attempt(suite_input("n=%d,values=any", n));
    if (driver_rank() == 0)
        printf("%d pairs: %s\n", n,
               attempt.why_wrong ? attempt.why_wrong : "sorted, and equal keys kept their order");
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"radix-sort N", 1, 1, run, solve});
}
