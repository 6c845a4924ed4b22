/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "histogram.h"

static Plan plan(int skewed) {
    int n = bench_side(1 << 30, 1);
    bench_case("n=%d,values=any,spread=%s", n, skewed ? "skewed" : "even");
    return Plan{bench_text("%d bytes, %s", n, skewed ? "seven in eight alike" : "even"), n / 4.0, (double)n,
                1.1 * n, 2.1 * n};
}

const Bench bench = {"cub::DeviceHistogram", BENCH_FP32, 2, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cub/device/device_histogram.cuh>

void count_bytes(const void *h_bytes, int n, unsigned *h_counts) {
    OnDevice<unsigned> d_counts(BINS);
    OnDevice<unsigned char> d_bytes(n, (const unsigned char *)h_bytes);
    size_t bytes = 0;
    auto count = [&](void *d_space) {
        return cub::DeviceHistogram::HistogramEven(d_space, bytes, d_bytes.items, d_counts.items, BINS + 1, 0,
                                                   (int)BINS, n);
    };
    LIBRARY_CHECK(count(NULL));
    OnDevice<char> d_space(bytes);
    LIBRARY_TIMED(count(d_space.items));
    d_counts.download(h_counts);
}
#endif
