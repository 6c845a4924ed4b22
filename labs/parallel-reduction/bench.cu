/* This lab's part of `make bench`: the input, the test of the answer, and the yardstick. */
#include "bench/bench.h"

#include "reduce.h"

/* Small whole numbers of both signs: no partial sum comes near 2^24, so every order of adding is exact. */
enum { FULL = 1 << 28, LARGEST = 100 };

static int n;
static float *values, answer;
static double expected;

static Plan plan(int) {
    n = bench_side(FULL, 1);
    double bytes = (double)n * sizeof(float);
    return Plan{bench_text("%d floats", n), (double)n, bytes, 2 * bytes, 2 * bytes};
}

static void draw(void) {
    values = HOST_ARRAY(float, n);
#pragma omp parallel for reduction(+ : expected)
    for (int i = 0; i < n; i++) expected += values[i] = bench_whole(0, i, LARGEST);
}

static void call(void) { answer = reduce_sum(values, n); }

static void verify(void) {
    if (answer != expected)
        bench_wrong("the sum of %d numbers is %.9g, and should be %.9g", n, answer, expected);
}

const Bench bench = {"cub::DeviceReduce::Sum", BENCH_FP32, 1, plan, draw, NULL, call, verify};

#ifdef BENCH_LIBRARY
#include <cub/device/device_reduce.cuh>

float reduce_sum(const float *h_in, int count) {
    OnDevice<float> d_sum(1), d_in(count, h_in);
    size_t bytes = 0;
    LIBRARY_CHECK(cub::DeviceReduce::Sum(NULL, bytes, d_in.items, d_sum.items, count));
    OnDevice<char> d_space(bytes);
    LIBRARY_TIMED(cub::DeviceReduce::Sum(d_space.items, bytes, d_in.items, d_sum.items, count));
    float sum;
    d_sum.download(&sum);
    return sum;
}
#endif
