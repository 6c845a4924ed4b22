/* The given half of the lab: it deals out the panels, calls eliminate on every rank, substitutes back, and
 * reports as HPL does. */
#include "driver.h"

#include "gpu_clock.h"
#include "lu.h"
#include "residual.h"

enum { LARGEST = 1 << 15, WIDEST_PANEL = 1 << 10, USUAL_PANEL = 32 };

/* Scattered over -0.5 to 0.5, as in HPL. It is a hash of its place, so no rank needs to hold the whole
 * matrix. */
static double random_element(const void *system, int n, int row, int column) {
    (void)system;
    uint64_t bits = (uint64_t)column * n + row + 1;
    for (int round = 0; round < 3; round++) bits = (bits ^ (bits >> 29)) * 0x9E3779B97F4A7C15U;
    return (double)(bits >> 11) * 0x1p-53 - 0.5;
}

static int owner_of(int column, int nb) { return column / nb % driver_ranks(); }

/* This rank's columns, and then b. */
static double *deal(Element *element, const void *system, int n, int nb, int *count) {
    int *mine = CASE_ARRAY(int, n + 1);
    *count = 0;
    for (int column = 0; column < n; column++)
        if (owner_of(column, nb) == driver_rank()) mine[(*count)++] = column;
    mine[*count] = n;
    double *columns = CASE_ARRAY(double, (*count + 1) * n);
    for (int c = 0; c <= *count; c++)
        for (int row = 0; row < n; row++) columns[c * n + row] = element(system, n, row, mine[c]);
    return columns;
}

/* x starts as y. From the last panel to the first, the owner solves for its unknowns and passes x on. */
static void substitute_back(const double *columns, int n, int count, int nb, double *x) {
    const double *column = columns + count * n;
    memcpy(x, column, (size_t)n * sizeof(double));
    MPI_Bcast(x, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int first = (n - 1) / nb * nb, end = n; first >= 0; end = first, first -= nb) {
        if (owner_of(first, nb) == driver_rank())
            for (int j = end - 1; j >= first; j--) {
                column -= n;
                x[j] /= column[j];
                for (int i = 0; i < j; i++) x[i] -= column[i] * x[j];
            }
        MPI_Bcast(x, end, MPI_DOUBLE, owner_of(first, nb), MPI_COMM_WORLD);
    }
}

static void report(int n, int nb, double seconds, double residual) {
    double operations = 2.0 / 3 * n * n * n + 1.5 * n * n;
    printf("%-8s %12s %5s %5s %5s %18s %22s\n", "T/V", "N", "NB", "P", "Q", "Time", "Gflops");
    printf("%-8s %12d %5d %5d %5d %18.4f %22.3e\n", "clinic", n, nb, 1, driver_ranks(), seconds,
           operations / seconds / 1e9);
    printf("||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= %16.7f ...... %s\n", residual,
           residual < RESIDUAL_LIMIT ? "PASSED" : "FAILED");
}

static void run(int count, char **arguments) {
    int n = driver_number("N", arguments[0], 1, LARGEST), held = 0;
    int nb = count > 1 ? driver_number("NB", arguments[1], 1, WIDEST_PANEL) : USUAL_PANEL;
    double *columns = deal(random_element, NULL, n, nb, &held), *x = CASE_ARRAY(double, n);

    CUDA_CHECK(cudaFree(NULL)); /* starting the GPU is slow, and is not the solver's time */
    MPI_Barrier(MPI_COMM_WORLD);
    double start = driver_rank() == 0 ? gpu_clock() : 0;
    eliminate(columns, n, held, nb, MPI_COMM_WORLD);
    substitute_back(columns, n, held, nb, x);
    if (driver_rank() == 0) {
        double seconds = gpu_clock() - start;
        report(n, nb, seconds, scaled_residual(random_element, NULL, n, x));
    }
}

static void solve(const Arrays *input, Arrays *answer) {
    int n = *ARRAY(input, "n", int), nb = *ARRAY(input, "nb", int), held = 0;
    double *columns = deal(stored_element, ARRAY(input, "system", double), n, nb, &held);
    TIMED(eliminate(columns, n, held, nb, MPI_COMM_WORLD));
    substitute_back(columns, n, held, nb, ARRAY_ADD(answer, "x", double, n));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"linpack N [NB]", 1, 2, run, solve});
}
