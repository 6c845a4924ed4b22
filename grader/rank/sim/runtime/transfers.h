/* Every copy and fill is one of these: layers of rows of bytes, with a pitch on each side. */
#ifndef CLINIC_RANK_SIM_RUNTIME_TRANSFERS_H
#define CLINIC_RANK_SIM_RUNTIME_TRANSFERS_H

#include "rank/sim/runtime/runtime.h"

typedef struct {
    const void *pointer;
    size_t pitch, layer_pitch;
} Side;

typedef struct {
    Side to, from; /* a fill has no `from` */
    size_t width, more_rows, more_layers;
    enum cudaMemcpyKind kind;
    bool fills, asynchronous;
    int value;
    unsigned value_bytes; /* 2 or 4 in a graph's fill of wider elements; otherwise 0 */
    cudaStream_t stream;
} Transfer;

cudaError_t run_transfer(Transfer transfer);
cudaError_t make_transfer_task(Transfer transfer, GpuTask **task); /* NULL if it moves nothing */

/* arrays.c. Either side may be a CUDA array. */
cudaError_t describe_3d_copy(const struct cudaMemcpy3DParms *copy, Transfer *transfer);

size_t array_element_bytes(cudaArray_const_t array); /* 0 unless it is alive */
cudaError_t array_side(cudaArray_const_t array, size_t x_bytes, size_t row, Side *side);

#endif
