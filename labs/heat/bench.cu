/* This lab's part of `make bench`. The plate is a sum of random waves, each of which a step only shrinks by a
 * known factor. A step must read the plate and write it, so the yardstick is a copy of it. */
#include "bench/bench.h"

#include "heat.h"

#include <math.h>

enum { FULL = 16384, STEPS = 20, WAVES = 3 };
static const double never_reached = 1e-300, allowed_error = 1e-10;

#ifdef BENCH_LIBRARY
enum { STEPS_THAT_SHOW = 0 };
#else
enum { STEPS_THAT_SHOW = STEPS };
#endif

static int n, first_row, my_rows, steps_taken;
static double *stripe, *down[WAVES], *across[WAVES], decay[WAVES];

static Plan plan(int) {
    n = bench_side(FULL, 2);
    double cells = (double)n * n, bytes = cells * sizeof(double);
    return Plan{bench_text("%d x %d doubles, %d steps", n, n, STEPS), 4 * cells * STEPS, 2 * bytes * STEPS,
                2.1 * bytes, 2.1 * bytes};
}

/* A sine that is 0 at both borders. Its part of the decay is added to *factor. */
static double *draw_sine(int array, double *factor) {
    int half_periods = n / 8 + 1 + bench_whole(array, 0, n / 8);
    double *sine = HOST_ARRAY(double, n + 2), angle = M_PI / (n + 1);
    for (int i = 0; i < n + 2; i++) sine[i] = sin(i * half_periods % (2 * n + 2) * angle);
    *factor += cos(half_periods * angle) / 2;
    return sine;
}

static void draw(void) {
    first_row = n * bench_rank() / bench_ranks();
    my_rows = n * (bench_rank() + 1) / bench_ranks() - first_row;
    stripe = HOST_ARRAY(double, (my_rows + 2) * (n + 2));
    for (int w = 0; w < WAVES; w++)
        down[w] = draw_sine(w, &decay[w]), across[w] = draw_sine(WAVES + w, &decay[w]);
}

static void exact_row(double *cells, int row, int steps) {
    for (int column = 0; column < n + 2; column++) cells[column] = 1;
    for (int w = 0; w < WAVES; w++) {
        double height = pow(decay[w], steps) * down[w][first_row + row];
        for (int column = 0; column < n + 2; column++) cells[column] += height * across[w][column];
    }
}

static void reset(void) {
#pragma omp parallel for
    for (int row = 0; row < my_rows + 2; row++) exact_row(stripe + row * (n + 2), row, 0);
}

static void call(void) { steps_taken = diffuse(stripe, my_rows, n, STEPS, never_reached, MPI_COMM_WORLD); }

static void verify(void) {
    if (steps_taken != STEPS)
        bench_wrong("diffuse returned %d steps, and should have taken %d", steps_taken, STEPS);
#pragma omp parallel for
    for (int row = 1; row <= my_rows; row++) {
        double exact[FULL + 2], *cells = stripe + row * (n + 2);
        exact_row(exact, row, STEPS_THAT_SHOW);
        for (int column = 1; column <= n; column++)
            if (!(fabs(cells[column] - exact[column]) <= allowed_error))
                bench_wrong("on a plate of side %d, row %d, column %d is %.12g, and should be %.12g", n,
                            first_row + row, column, cells[column], exact[column]);
    }
}

const Bench bench = {"device-to-device copy", BENCH_FP64 | BENCH_MPI, 1, plan, draw, reset, call, verify};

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
