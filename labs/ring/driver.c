/* The given half of the lab: it gives each rank a block, and calls the three functions on every rank. */
#include "driver.h"

#include "ring.h"
#include "shares.h"

enum { LONGEST = 1 << 26, PERIOD = 1000, NOT_SET = -1 };

typedef void Exchange(const int *mine, int *result, int n, MPI_Comm comm);

static int *result_of(Exchange *exchange, const int *mine, int n) {
    int *result = CASE_ARRAY(int, n);
    for (int i = 0; i < n; i++) result[i] = NOT_SET;
    exchange(mine, result, n, MPI_COMM_WORLD);
    return result;
}

/* Element i of the block with this factor. Rank r's factor is r + 1. */
static int element(int factor, int i) { return factor * (1 + i % PERIOD); }

static void try_exchange(const char *name, Exchange *exchange, const int *mine, int n, int factor) {
    int *result = result_of(exchange, mine, n), right = 1;
    for (int i = 0; i < n; i++) right &= result[i] == element(factor, i);
    right = share_total(right);
    if (driver_rank() == 0) printf("%s: right on %d of %d ranks\n", name, right, driver_ranks());
    fflush(stdout); /* the next exchange may never end */
}

static void run(int count, char **arguments) {
    (void)count;
    int n = driver_number("N", arguments[0], 0, LONGEST), rank = driver_rank(), ranks = driver_ranks();
    int *mine = CASE_ARRAY(int, n), all_factors = ranks * (ranks + 1) / 2;
    long long expected = 0;
    for (int i = 0; i < n; i++) {
        mine[i] = element(rank + 1, i);
        expected += element(all_factors, i);
    }
    try_exchange("pass_right", pass_right, mine, n, rank == 0 ? ranks : rank);
    try_exchange("ring_sum", ring_sum, mine, n, all_factors);
    long long sum = grand_total(mine, n, MPI_COMM_WORLD);
    if (rank == 0) printf("grand_total: %lld, and should be %lld\n", sum, expected);
}

/* The answer has every rank's result, in rank order. */
static void answer_with(Arrays *answer, const char *name, Exchange *exchange, const int *mine, int n) {
    share_gather(result_of(exchange, mine, n), ARRAY_ADD(answer, name, int, driver_ranks() * n),
                 driver_ranks(), n, MPI_INT);
}

/* A case names the functions that it tries. */
static void solve(const Arrays *input, Arrays *answer) {
    int n = ARRAY_COUNT(input, "blocks", int) / driver_ranks(), *mine = CASE_ARRAY(int, n);
    memcpy(mine, ARRAY(input, "blocks", int) + driver_rank() * n, (size_t)n * sizeof(int));
    if (ARRAY(input, "pass_right", char)) answer_with(answer, "from_left", pass_right, mine, n);
    if (ARRAY(input, "ring_sum", char)) answer_with(answer, "total", ring_sum, mine, n);
    if (ARRAY(input, "grand_total", char))
        *ARRAY_ADD(answer, "the grand total", long long, 1) = grand_total(mine, n, MPI_COMM_WORLD);
}

int main(int argc, char **argv) { return driver_main(argc, argv, &(Driver){"ring N", 1, 1, run, solve}); }
