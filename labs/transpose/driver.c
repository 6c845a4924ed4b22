/* The given half of the lab: each rank transposes a stripe of the rows, which becomes a stripe of the
 * columns. */
#include "driver.h"

#include "shares.h"
#include "transpose.h"

enum { LONGEST_SIDE = 32768 };

static void solve(const Arrays *input, Arrays *answer) {
    int columns = *ARRAY(input, "columns", int), rows = ARRAY_COUNT(input, "matrix", float) / columns;
    Slice mine = driver_slice(rows, driver_rank());
    float *in = case_owns(share_copy(ARRAY(input, "matrix", float), mine, columns)),
          *out = case_owns(share_unset(mine.count * columns)), *stripes = CASE_ARRAY(float, rows *columns);
    TIMED(transpose(in, out, mine.count, columns));
    share_gather(out, stripes, rows, columns, MPI_FLOAT);
    double *whole = ARRAY_ADD(answer, "the transpose", double, rows *columns);
    for (int rank = 0; rank < driver_ranks(); rank++) {
        Slice stripe = driver_slice(rows, rank);
        for (int row = 0; row < columns; row++)
            for (int i = 0; i < stripe.count; i++) whole[row * rows + stripe.first + i] = *stripes++;
    }
}

static void run(int count, char **arguments) {
    (void)count;
    int rows = driver_number("ROWS", arguments[0], 0, LONGEST_SIDE),
        columns = driver_number("COLUMNS", arguments[1], 1, LONGEST_SIDE);
    Attempt attempt = suite_attempt(suite_input("rows=%d,columns=%d", rows, columns));
    if (driver_rank() == 0)
        printf("The transpose is %d x %d: %d wrong\n", columns, rows, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"transpose ROWS COLUMNS", 2, 2, run, solve});
}
