/* The given half of the program: each rank calls the student's function on a slice. The kit's driver.h lists
 * the tools. */
#include "driver.h"
#include "squares.h"

static void solve(const Arrays *input, Arrays *answer) {
    Slice mine = driver_slice(ARRAY_COUNT(input, "numbers", int), driver_rank());
    int64_t sum = sum_of_squares(ARRAY(input, "numbers", int) + mine.first, mine.count);
    MPI_Reduce(&sum, ARRAY_ADD(answer, "the sum", int64_t, 1), 1, MPI_INT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
}

static void run(int count, char **arguments) {
    Attempt attempt =
        suite_attempt(suite_input("n=%d", count ? driver_number("N", arguments[0], 0, 1 << 28) : 1000));
    if (driver_rank() == 0) printf("%ld\n", (long)*ARRAY(&attempt.answer, "the sum", int64_t));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"squares [N]", 0, 1, run, solve});
}
