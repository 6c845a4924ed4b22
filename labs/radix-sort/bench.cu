/* This lab's part of `make bench`: the size of the input, and the yardstick. */
#include "bench/by_suite.h"
#include "sort.h"

static Plan plan(int) {
    int n = bench_side(1 << 26, 1);
    double bytes = 2.0 * n * sizeof(int);
    bench_case("n=%d,values=any", n);
    return Plan{bench_text("%d pairs of ints", n), (double)n, 2 * bytes, 3.2 * bytes, 10 * bytes};
}

const Bench bench = {"cub::DeviceRadixSort::SortPairs", BENCH_FP32, 1, plan, BY_SUITE};

#ifdef BENCH_LIBRARY
#include <cub/device/device_radix_sort.cuh>

void sort_pairs(int *h_keys, int *h_values, int n) {
    OnDevice<int> d_sorted_keys(n), d_sorted_values(n), d_keys(n, h_keys), d_values(n, h_values);
    size_t bytes = 0;
    auto sort = [&](void *d_space) {
        return cub::DeviceRadixSort::SortPairs(d_space, bytes, d_keys.items, d_sorted_keys.items,
                                               d_values.items, d_sorted_values.items, n);
    };
    LIBRARY_CHECK(sort(NULL));
    OnDevice<char> d_space(bytes);
    LIBRARY_TIMED(sort(d_space.items));
    d_sorted_keys.download(h_keys);
    d_sorted_values.download(h_values);
}
#endif
