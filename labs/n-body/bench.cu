/* This lab's part of `make bench`. A pair is counted as 20 operations, by custom. The yardstick is a kernel
 * that does as many, all in fused multiply-adds: so it is the card's peak. */
#include "bench/by_suite.h"
#include "bodies.h"

enum { OPERATIONS_OF_PAIR = 20 };

static Plan plan(int) {
    int n = bench_side(131072, 2);
    double bytes = (double)n * sizeof(Body);
    bench_case("n=%d,steps=1", n);
    return Plan{bench_text("%d bodies", n), (double)OPERATIONS_OF_PAIR * n * n, 2 * bytes, 4 * bytes,
                16 * bytes};
}

const Bench bench = {"the card's fp32 peak", BENCH_FP32, 1, plan, BY_SUITE_BUT_FOR_THE_LIBRARY};

#ifdef BENCH_LIBRARY
enum { BLOCK = 256, CHAINS = 8, LAPS = 4096 };

__global__ void multiply_and_add(float *kept) {
    float chains[CHAINS], sum = 0;
    for (int i = 0; i < CHAINS; i++) chains[i] = threadIdx.x + i;
#pragma unroll 64
    for (int lap = 0; lap < LAPS; lap++)
        for (float &x : chains) x = x * x + 0.5f;
    for (float x : chains) sum += x;
    if (sum == 0) *kept = sum; /* never, but the compiler cannot tell */
}

void advance_bodies(Body *, int count, int steps, float, MPI_Comm) {
    OnDevice<float> d_kept(1);
    int blocks = (int)((double)OPERATIONS_OF_PAIR * count * count * steps / (2 * BLOCK * CHAINS * LAPS)) + 1;
    auto launch = [&] {
        multiply_and_add<<<blocks, BLOCK>>>(d_kept.items);
        return cudaGetLastError();
    };
    LIBRARY_TIMED(launch());
}
#endif
