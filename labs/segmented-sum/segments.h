/* The function that the driver calls, and segments.cu defines. */
#ifndef SEGMENTS_H
#define SEGMENTS_H

#include "c_linkage.h"

#include <cuda_runtime_api.h>

/* Cuts the n values into `segments` runs, one after another, and sets h_sums[s] to the sum of run s, added on
 * the GPU. Each run has n / segments values, and the first n % segments runs have one more. An empty run's
 * sum is 0. n is from 0 to 2^30, and `segments` from 1 to 2^20. Both arrays are in host memory.
 *
 * The values may not fit on the device. It has room for the sums, and for at least 8192 values beside them.
 *
 * Returns cudaSuccess if the sums are right. If an allocation, a copy, a fill or a launch fails, returns its
 * error: this function must not end the program, so CUDA_CHECK is not for use here. */
C_LINKAGE cudaError_t segmented_sum(const float *h_values, int n, int segments, float *h_sums);

#endif
