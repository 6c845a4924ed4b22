/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "scan.h"

static Plan plan(int) {
    int n = bench_side(1 << 28, 1);
    double bytes = (double)n * sizeof(int);
    bench_case("n=%d,values=both signs", n);
    return Plan{bench_text("%d ints", n), (double)n, 2 * bytes, 2.1 * bytes, 11 * bytes};
}

const Bench bench = {"cub::DeviceScan::ExclusiveSum", BENCH_FP32, 1, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cub/device/device_scan.cuh>

void prefix_sums(const int *h_in, int *h_out, int n) {
    OnDevice<int> d_out(n), d_in(n, h_in);
    size_t bytes = 0;
    LIBRARY_CHECK(cub::DeviceScan::ExclusiveSum(NULL, bytes, d_in.items, d_out.items, n));
    OnDevice<char> d_space(bytes);
    LIBRARY_TIMED(cub::DeviceScan::ExclusiveSum(d_space.items, bytes, d_in.items, d_out.items, n));
    d_out.download(h_out);
}

int keep_positive(const int *, int *, int) { bench_wrong("only prefix_sums is timed"); }
#endif
