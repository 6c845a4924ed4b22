/* The given half of the lab: it puts the matrix and the vector on rank 0, and calls matvec on every rank. */
#include "driver.h"

#include "matvec.h"

#include <math.h>

enum { MOST_ELEMENTS = 1 << 28, MOST_PRINTED = 16 };

static void solve(const Arrays *input, Arrays *answer) {
    const double *matrix = ARRAY(input, "matrix", double), *x = ARRAY(input, "x", double);
    int columns = ARRAY_COUNT(input, "x", double), rows = ARRAY_COUNT(input, "matrix", double) / columns;
    double *y = ARRAY_ADD(answer, "y", double, rows);
    for (int row = 0; row < rows; row++) y[row] = NAN; /* so that a row that is never set stands out */
    if (driver_rank() != 0) matrix = x = y = NULL;
    TIMED(matvec(matrix, x, y, rows, columns, MPI_COMM_WORLD));
}

static void run(int count, char **arguments) {
    (void)count;
    int rows = driver_number("M", arguments[0], 0, MOST_ELEMENTS);
    int columns = driver_number("N", arguments[1], 1, MOST_ELEMENTS);
    int length = driver_number("the vector's length", arguments[2], 1, MOST_ELEMENTS);
    if (length != columns)
        driver_refuse("a %d x %d matrix needs a vector of %d elements, not %d", rows, columns, columns,
                      length);
    if (rows > MOST_ELEMENTS / columns)
        driver_refuse("the matrix may have at most %d elements", MOST_ELEMENTS);

    Attempt attempt = suite_attempt(suite_input("rows=%d,columns=%d,values=ones", rows, columns));
    if (driver_rank() != 0) return;
    const double *y = ARRAY(&attempt.answer, "y", double);
    printf("y =");
    for (int row = 0; row < rows && row < MOST_PRINTED; row++) printf(" %.15g", y[row]);
    if (rows > MOST_PRINTED) printf(" ... %.15g (%d elements)", y[rows - 1], rows);
    printf("\n");
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"matvec M N N", 3, 3, run, solve});
}
