/* This lab's part of `make bench`. Softmax must read a matrix and write one, so the yardstick is a copy. */
#include "bench/by_suite.h"
#include "rows.h"

enum { COLUMNS = 4096 };

static Plan plan(int) {
    int rows = bench_side(65536, 1);
    double cells = (double)rows * COLUMNS, bytes = cells * sizeof(float);
    bench_case("rows=%d,columns=%d", rows, COLUMNS);
    return Plan{bench_text("%d rows of %d floats", rows, COLUMNS), 5 * cells, 2 * bytes, 2.1 * bytes,
                14 * bytes};
}

const Bench bench = {"device-to-device copy", BENCH_FP32, 1, plan, BY_SUITE_BUT_FOR_THE_LIBRARY};

#ifdef BENCH_LIBRARY
void softmax_rows(const float *h_in, float *h_out, int rows, int columns) {
    OnDevice<float> d_out(rows * columns), d_in(rows * columns, h_in);
    LIBRARY_TIMED(cudaMemcpy(d_out.items, d_in.items, d_in.bytes, cudaMemcpyDeviceToDevice));
    d_out.download(h_out);
}

void normalize_rows(const float *, float *, int, int) { bench_wrong("only softmax_rows is timed"); }
#endif
