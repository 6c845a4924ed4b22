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
    cudaStream_t stream;
} Transfer;

cudaError_t run_transfer(Transfer transfer);

#endif
