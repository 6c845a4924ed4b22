/* This lab's part of `make bench`: a few long segments, and then many short ones. The array fits on the GPU.
 */
#include "bench/bench.h"

#include "segments.h"

#include <math.h>

enum { FULL = 1 << 28, LARGEST = 100 }; /* small whole numbers add exactly, in any order */
static const int segment_counts[] = {256, 65536};

static int n, segments, *starts;
static float *values, *sums, *expected;
static cudaError_t status;

static Plan plan(int workload) {
    n = bench_side(FULL, 1);
    segments = segment_counts[workload];
    double bytes = ((double)n + segments) * sizeof(float);
    return Plan{bench_text("%d floats in %d segments", n, segments), (double)n, bytes, 2 * bytes, 2 * bytes};
}

static void draw(void) {
    values = HOST_ARRAY(float, n), starts = HOST_ARRAY(int, segments + 1);
    sums = HOST_ARRAY(float, segments), expected = HOST_ARRAY(float, segments);
    for (int s = 0; s < segments; s++) starts[s + 1] = starts[s] + (n + segments - 1 - s) / segments;
#pragma omp parallel for
    for (int s = 0; s < segments; s++) {
        float sum = 0;
        for (int i = starts[s]; i < starts[s + 1]; i++) sum += values[i] = bench_whole(0, i, LARGEST);
        expected[s] = sum;
    }
}

static void reset(void) {
    for (int s = 0; s < segments; s++) sums[s] = NAN;
}

static void call(void) { status = segmented_sum(values, n, segments, sums); }

static void verify(void) {
    if (status != cudaSuccess) bench_wrong("segmented_sum returned %s", cudaGetErrorName(status));
    for (int s = 0; s < segments; s++)
        if (sums[s] != expected[s])
            bench_wrong("with %d values, sum %d of %d is %.9g, and should be %.9g", n, s, segments, sums[s],
                        expected[s]);
}

const Bench bench = {"cub::DeviceSegmentedReduce::Sum", BENCH_FP32, 2, plan, draw, reset, call, verify};

#ifdef BENCH_LIBRARY
#include <cub/device/device_segmented_reduce.cuh>

cudaError_t segmented_sum(const float *h_values, int, int, float *h_sums) {
    OnDevice<int> d_starts(segments + 1, starts);
    OnDevice<float> d_sums(segments), d_values(n, h_values);
    size_t bytes = 0;
    auto sum = [&](void *d_space) {
        return cub::DeviceSegmentedReduce::Sum(d_space, bytes, d_values.items, d_sums.items, segments,
                                               d_starts.items, d_starts.items + 1);
    };
    LIBRARY_CHECK(sum(NULL));
    OnDevice<char> d_space(bytes);
    LIBRARY_TIMED(sum(d_space.items));
    d_sums.download(h_sums);
    return cudaSuccess;
}
#endif
