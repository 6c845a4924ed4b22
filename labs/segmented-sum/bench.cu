/* This lab's part of `make bench`: a few long segments, and then many short ones. The array fits on the GPU.
 */
#include "bench/by_suite.h"
#include "segments.h"

static Plan plan(int workload) {
    int n = bench_side(1 << 28, 1), segments = workload == 0 ? 256 : 65536;
    double bytes = ((double)n + segments) * sizeof(float);
    bench_case("n=%d,segments=%d,values=signed", n, segments);
    return Plan{bench_text("%d floats in %d segments", n, segments), (double)n, bytes, 2 * bytes, 3 * bytes};
}

const Bench bench = {"cub::DeviceSegmentedReduce::Sum", BENCH_FP32, 2, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cub/device/device_segmented_reduce.cuh>

cudaError_t segmented_sum(const float *h_values, int n, int segments, float *h_sums) {
    int *starts = HOST_ARRAY(int, segments + 1);
    for (int s = 0; s < segments; s++) starts[s + 1] = starts[s] + n / segments + (s < n % segments);
    OnDevice<int> d_starts(segments + 1, starts);
    free(starts);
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
