/* Says where the time of a call goes. Each piece of GPU work is put between two events in its own stream, so
 * the code that is measured needs no change and is never made to wait. */
#ifndef COMMON_BENCH_METER_H
#define COMMON_BENCH_METER_H

#include <cuda_runtime_api.h>
#include <jansson.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fills, and copies within the device, count as kernels: they are work that a kernel could have done. */
typedef enum { WORK_KERNEL, WORK_COPY } WorkKind;

typedef struct {
    WorkKind kind;
    const char *name;
    cudaStream_t stream;
    cudaEvent_t begun, ended; /* NULL for work that is not timed */
    double start, seconds;
} Span;

/* `name` may be mangled, and must last. A span inside another is not timed again. */
Span meter_begin(WorkKind kind, const char *name, cudaStream_t stream);
void meter_end(Span span);
void meter_add_mpi(double seconds);

/* In seconds. Work of one kind that overlaps in several streams counts once. */
typedef struct {
    double whole, kernels, copies, mpi;
    json_t *by_kernel; /* under each name, its launches and seconds */
} Reading;

void meter_start(void);
Reading meter_stop(void); /* waits for the GPU */

#ifdef __cplusplus
}
#endif

#endif
