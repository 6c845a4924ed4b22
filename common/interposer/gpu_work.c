#include "interposer/gpu_work.h"

#define INTERPOSE(name, parameters, arguments, ...)                                                          \
    cudaError_t __real_##name parameters, __wrap_##name parameters;                                          \
    cudaError_t __wrap_##name parameters {                                                                   \
        GpuWork work = {.call = #name, __VA_ARGS__};                                                         \
        gpu_work_begin(&work);                                                                               \
        cudaError_t result = __real_##name arguments;                                                        \
        gpu_work_end(&work, result);                                                                         \
        return result;                                                                                       \
    }

#define LAUNCH(name, Handle)                                                                                 \
    INTERPOSE(name,                                                                                          \
              (Handle kernel, dim3 grid, dim3 block, void **values, size_t shared, cudaStream_t stream),     \
              (kernel, grid, block, values, shared, stream), .kind = GPU_KERNEL, .stream = stream,           \
              .kernel = kernel, .grid = grid, .block = block)

#define UNWRAPPED(...) __VA_ARGS__
/* A call, and its form with Async, which also takes a stream. */
#define BOTH_FORMS(name, parameters, arguments, ...)                                                         \
    INTERPOSE(name, parameters, arguments, __VA_ARGS__)                                                      \
    INTERPOSE(name##Async, (UNWRAPPED parameters, cudaStream_t stream), (UNWRAPPED arguments, stream),       \
              .stream = stream, .asynchronous = true, __VA_ARGS__)

#define COPY(destination, source, size, way)                                                                 \
    .kind = GPU_COPY, .to = (destination), .from = (source), .bytes = (size), .direction = (way)

typedef enum cudaMemcpyKind Way;

#if LAUNCHES_BY_HANDLE
LAUNCH(__cudaLaunchKernel, cudaKernel_t)
#endif
LAUNCH(cudaLaunchKernel, const void *)
LAUNCH(cudaLaunchCooperativeKernel, const void *)
INTERPOSE(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel, void **values),
          (config, kernel, values), .kind = GPU_KERNEL, .stream = config->stream, .kernel = kernel,
          .grid = config->gridDim, .block = config->blockDim)
INTERPOSE(cudaGraphLaunch, (cudaGraphExec_t graph, cudaStream_t stream), (graph, stream), .kind = GPU_GRAPH,
          .stream = stream)

BOTH_FORMS(cudaMemset, (void *to, int value, size_t bytes), (to, value, bytes), .kind = GPU_FILL)
BOTH_FORMS(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
           (to, pitch, value, width, height), .kind = GPU_FILL)

BOTH_FORMS(cudaMemcpy, (void *to, const void *from, size_t bytes, Way way), (to, from, bytes, way),
           COPY(to, from, bytes, way))
BOTH_FORMS(cudaMemcpy2D,
           (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
            Way way),
           (to, to_pitch, from, from_pitch, width, height, way), COPY(to, from, height ? width : 0, way))
BOTH_FORMS(cudaMemcpyToSymbol, (const void *to, const void *from, size_t bytes, size_t offset, Way way),
           (to, from, bytes, offset, way), COPY(NULL, from, bytes, way))
BOTH_FORMS(cudaMemcpyFromSymbol, (void *to, const void *from, size_t bytes, size_t offset, Way way),
           (to, from, bytes, offset, way), COPY(to, NULL, bytes, way))
