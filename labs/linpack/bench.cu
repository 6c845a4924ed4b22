/* This lab's part of `make bench`. The solution x is drawn first, and b is made from it. Elimination keeps
 * the solution, so afterwards U x must equal y. */
#include "bench/bench.h"

#include "lu.h"

#include <float.h>
#include <math.h>

enum { FULL = 16384, PANEL = 256, ROWS_AT_ONCE = 512 };

static int order, held, *numbers; /* the numbers in A of the columns that this rank holds */
static double *columns, *solution, *right_side;

static Plan plan(int) {
    order = bench_side(FULL, 2);
    double bytes = (double)order * order * sizeof(double);
    return Plan{bench_text("N = %d, NB = %d", order, PANEL), 2.0 / 3 * pow(order, 3), 2 * bytes, 1.3 * bytes,
                2.1 * bytes};
}

static double element(int row, int column) { return bench_real(0, (uint64_t)column * order + row); }

static void draw(void) {
    numbers = HOST_ARRAY(int, order), solution = HOST_ARRAY(double, order),
    right_side = HOST_ARRAY(double, order);
    for (int column = 0; column < order; column++) {
        solution[column] = 1 + bench_real(1, column);
        if (column / PANEL % bench_ranks() == bench_rank()) numbers[held++] = column;
    }
    columns = HOST_ARRAY(double, (held + 1) * order);
#pragma omp parallel for
    for (int row = 0; row < order; row++)
        for (int column = 0; column < order; column++)
            right_side[row] += element(row, column) * solution[column];
}

static void reset(void) {
#pragma omp parallel for
    for (int c = 0; c <= held; c++)
        for (int row = 0; row < order; row++)
            columns[c * order + row] = c < held ? element(row, numbers[c]) : right_side[row];
}

static void call(void) { eliminate(columns, order, held, PANEL, MPI_COMM_WORLD); }

static void verify(void) {
    for (int c = 0; c < held; c++)
        if (columns[c * order + numbers[c]] == 0)
            bench_wrong("U has a 0 on its diagonal, in row %d", numbers[c]);
    double *ux = HOST_ARRAY(double, order), *y = columns + held * order;
#pragma omp parallel for schedule(dynamic)
    for (int top = 0; top < order; top += ROWS_AT_ONCE)
        for (int c = 0; c < held; c++)
            for (int row = top; row < top + ROWS_AT_ONCE && row <= numbers[c]; row++)
                ux[row] += columns[c * order + row] * solution[numbers[c]];
    MPI_Allreduce(MPI_IN_PLACE, ux, order, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

    /* HPL's bound: 16 eps N, times the norms of A and x, which are about N / 4 and 1.5. */
    double allowed = 16 * DBL_EPSILON * order * (order / 4.0 * 1.5);
    for (int row = 0; row < order && bench_rank() == 0; row++)
        if (!(fabs(ux[row] - y[row]) <= allowed))
            bench_wrong("with N = %d, row %d of U x is %.12g, but y has %.12g", order, row, ux[row], y[row]);
    free(ux);
}

const Bench bench = {"cusolverDnDgetrf", BENCH_FP64 | BENCH_MPI, 1, plan, draw, reset, call, verify};

#ifdef BENCH_LIBRARY
#include <cusolverDn.h>

/* The library factors A. The CPU then turns b into y, for the test. */
void eliminate(double *h_columns, int n, int count, int, MPI_Comm) {
    static cusolverDnHandle_t solver;
    if (!solver) LIBRARY_CHECK(cusolverDnCreate(&solver));
    OnDevice<double> d_system((size_t)n * (count + 1), h_columns);
    int length = 0;
    LIBRARY_CHECK(cusolverDnDgetrf_bufferSize(solver, n, n, d_system.items, n, &length));
    OnDevice<double> d_space(length);
    OnDevice<int> d_pivots(n), d_info(1);
    LIBRARY_TIMED(
        cusolverDnDgetrf(solver, n, n, d_system.items, n, d_space.items, d_pivots.items, d_info.items));
    d_system.download(h_columns);

    int *pivots = HOST_ARRAY(int, n);
    d_pivots.download(pivots);
    double *y = h_columns + (size_t)n * n;
    for (int j = 0; j < n; j++) {
        double displaced = y[j];
        y[j] = y[pivots[j] - 1];
        y[pivots[j] - 1] = displaced;
    }
    for (int j = 0; j < n; j++)
        for (int i = j + 1; i < n; i++) y[i] -= h_columns[(size_t)j * n + i] * y[j];
    free(pivots);
}
#endif
