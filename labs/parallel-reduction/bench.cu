/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "reduce.h"

static Plan plan(int) {
    int n = bench_side(1 << 28, 1);
    double bytes = (double)n * sizeof(float);
    bench_case("n=%d,values=signed", n);
    return Plan{bench_text("%d floats", n), (double)n, bytes, 2 * bytes, 3 * bytes};
}

const Bench bench = {"cub::DeviceReduce::Sum", BENCH_FP32, 1, plan, BY_SUITE};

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
