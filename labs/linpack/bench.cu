/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "lu.h"

enum { PANEL = 256 };

static Plan plan(int) {
    int n = bench_side(16384, 2);
    double bytes = (double)n * n * sizeof(double);
    bench_case("n=%d,nb=%d", n, PANEL);
    return Plan{bench_text("N = %d, NB = %d", n, PANEL), 2.0 / 3 * pow(n, 3), 2 * bytes, 1.3 * bytes,
                3.1 * bytes};
}

const Bench bench = {"cusolverDnDgetrf", BENCH_FP64 | BENCH_MPI, 1, plan, BY_SUITE};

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
