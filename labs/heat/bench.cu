/* This lab's part of `make bench`. A step must read the plate and write it, so the yardstick is a copy of it.
 */
#include "bench/by_suite.h"
#include "heat.h"

enum { STEPS = 20 };

static Plan plan(int) {
    int n = bench_side(16384, 2);
    double cells = (double)n * n, bytes = cells * sizeof(double);
    bench_case("rows=%d,columns=%d,steps=%d,start=waves", n, n, STEPS);
    return Plan{bench_text("%d x %d doubles, %d steps", n, n, STEPS), 4 * cells * STEPS, 2 * bytes * STEPS,
                2.1 * bytes, 6.1 * bytes};
}

const Bench bench = {"device-to-device copy", BENCH_FP64 | BENCH_MPI, 1, plan, BY_SUITE_BUT_FOR_THE_LIBRARY};

#ifdef BENCH_LIBRARY
int diffuse(double *h_stripe, int rows, int columns, int most_steps, double, MPI_Comm) {
    size_t cells = (size_t)(rows + 2) * (columns + 2), owned_bytes = (size_t)rows * columns * sizeof(double);
    OnDevice<double> d_spare(cells), d_plate(cells, h_stripe);
    double *d_arrays[] = {d_plate.items, d_spare.items};
    for (int step = 0; step < most_steps; step++)
        LIBRARY_TIMED(
            cudaMemcpy(d_arrays[1 - step % 2], d_arrays[step % 2], owned_bytes, cudaMemcpyDeviceToDevice));
    d_plate.download(h_stripe);
    return most_steps;
}
#endif
