/* The benchmark's own kernels. */
#ifndef COMMON_BENCH_CARD_H
#define COMMON_BENCH_CARD_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps a stream busy for some tens of microseconds: time for the host to queue what comes next. */
void card_hold(cudaStream_t stream);

/* The most that this card does in a second, by measurement. The arithmetic uses no tensor cores. */
typedef struct {
    double bytes, fp32_flops, fp64_flops, fp16_flops;
} Peaks;

Peaks card_peaks(void);

#ifdef __cplusplus
}
#endif

#endif
