/* The given half of the lab: it gives every rank the matrix, and calls conjugate_gradient on each. */
#include "driver.h"

#include "cg.h"

#include <math.h>

enum { MOST_ITERATIONS = 20000, ITERATIONS_PER_ROW = 20 };

static const double tolerance = 1e-10;
/* The residual that the method updates drifts, by rounding, from the one that is worked out afresh. */
static const double largest_true_residual = 1e-6;

static Matrix matrix_of(const Arrays *input) {
    return (Matrix){ARRAY_COUNT(input, "b", double), ARRAY_COUNT(input, "entries", Entry),
                    *ARRAY(input, "symmetric", bool), ARRAY(input, "entries", Entry)};
}

static void solve(const Arrays *input, Arrays *answer) {
    Matrix matrix = matrix_of(input);
    double *x = ARRAY_ADD(answer, "x", double, matrix.size),
           *iterations = ARRAY_ADD(answer, "the number of iterations", double, 1);
    for (int i = 0; i < matrix.size; i++) x[i] = NAN; /* so that an element that is never set stands out */
    TIMED(*iterations =
              conjugate_gradient(&matrix, ARRAY(input, "b", double), x, *ARRAY(input, "tolerance", double),
                                 *ARRAY(input, "most iterations", int), MPI_COMM_WORLD));
}

/* b is all ones. */
static void read_system(const char *path, Arrays *input, char error[LINES_ERROR]) {
    Matrix matrix;
    if (!matrix_read(path, &matrix, error)) return;
    int n = matrix.size;
    double *b = ARRAY_ADD(input, "b", double, n);
    for (int i = 0; i < n; i++) b[i] = 1;
    ARRAY_PUT(input, "entries", Entry, matrix.entries, matrix.entry_count);
    *ARRAY_ADD(input, "symmetric", bool, 1) = matrix.symmetric;
    *ARRAY_ADD(input, "tolerance", double, 1) = tolerance;
    *ARRAY_ADD(input, "most iterations", int, 1) =
        n < MOST_ITERATIONS / ITERATIONS_PER_ROW ? n * ITERATIONS_PER_ROW : MOST_ITERATIONS;
    free(matrix.entries);
}

static void run(int count, char **arguments) {
    (void)count;
    Arrays input = driver_read(arguments[0], read_system), answer = driver_solve(&input);
    if (driver_rank() != 0) return;
    Matrix matrix = matrix_of(&input);
    double *x = ARRAY(&answer, "x", double), *ax = CASE_ARRAY(double, matrix.size), xx = 0, rr = 0;
    matrix_times(&matrix, x, ax);
    for (int i = 0; i < matrix.size; i++) xx += x[i] * x[i], rr += (ax[i] - 1) * (ax[i] - 1);
    double residual = sqrt(rr / matrix.size); /* |b - A x| / |b| */
    printf("%.0f iterations, residual %.1e: %s\n", *ARRAY(&answer, "the number of iterations", double),
           residual,
           residual <= largest_true_residual ? "solved"
                                             : "NOT SOLVED (a bug, or a matrix that is nearly singular "
                                               "or not symmetric positive definite)");
    printf("x[1] = %.7g, 2-norm of x %.7g\n", x[0], sqrt(xx));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"conjugate-gradient FILE.mtx", 1, 1, run, solve});
}
