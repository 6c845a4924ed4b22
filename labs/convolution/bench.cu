/* This lab's part of `make bench`. A filter must read the picture and write one, so the yardstick is a copy.
 */
#include "bench/by_suite.h"
#include "filter.h"

static Plan plan(int) {
    int side = bench_side(16384, 2);
    double cells = (double)side * side, bytes = cells * sizeof(float);
    bench_case("rows=%d,columns=%d", side, side);
    return Plan{bench_text("5 x 5 on %d x %d floats", side, side), 2 * SIDE * SIDE * cells, 2 * bytes,
                2.1 * bytes, 12 * bytes};
}

const Bench bench = {"device-to-device copy", BENCH_FP32, 1, plan, BY_SUITE_BUT_FOR_THE_LIBRARY};

#ifdef BENCH_LIBRARY
void filter_floats(const float *h_in, float *h_out, int rows, int columns, const float *) {
    OnDevice<float> d_out(rows * columns), d_in(rows * columns, h_in);
    LIBRARY_TIMED(cudaMemcpy(d_out.items, d_in.items, d_in.bytes, cudaMemcpyDeviceToDevice));
    d_out.download(h_out);
}

void filter_bytes(const unsigned char *, unsigned char *, int, int, const float *) {
    bench_wrong("only filter_floats is timed");
}
#endif
