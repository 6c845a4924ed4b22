/* On a real GPU, NVIDIA's runtime does the work. The linker routes the program's calls through wrappers here,
 * which report failures, count launches, and keep the streams' order so that host memory is lent as on the
 * simulator. Launches, copies and fills come by way of common/interposer, which the benchmarks use too. */
#ifndef CLINIC_RANK_GPU_WRAP_H
#define CLINIC_RANK_GPU_WRAP_H

#include "interposer/gpu_work.h"
#include "rank/queue/nvcc_abi.h"
#include "rank/queue/streams.h"

#define REAL(name) __real_##name

/* Declares the runtime's own function and begins the definition of its wrapper. */
#define WRAPPER(name, ...)                                                                                   \
    __typeof__(name) REAL(name), __wrap_##name;                                                              \
    cudaError_t __wrap_##name(__VA_ARGS__)

/* Calls the runtime's function, and reports it if it fails. */
#define CHECKED(name, ...) check_result(#name, REAL(name)(__VA_ARGS__))
cudaError_t check_result(const char *call, cudaError_t result);

void launch_end(const GpuWork *launch, cudaError_t result);
/* Checks a copy's two sides against what is on loan, before it is made. */
void copy_begin(const GpuWork *copy);
void lend_pinned_sides(const GpuWork *copy);

/* NULL for a stream that was made by a call which is not wrapped. */
Stream *gpu_stream(cudaStream_t handle);
int gpu_current_device(void);

/* A kernel's fault is returned by some later call, which then names the latest launch. */
void note_launch(Site site);
const Site *latest_launch(void);

#endif
