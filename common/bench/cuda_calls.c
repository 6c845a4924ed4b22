/* Puts the meter round every call that gives the GPU work. The linker sends a call here if its name is in
 * cuda_calls.flags. */
#include "bench/meter.h"

#define METERED(name, parameters, arguments, kind, label, stream)                                            \
    cudaError_t __real_##name parameters, __wrap_##name parameters;                                          \
    cudaError_t __wrap_##name parameters {                                                                   \
        Span span = meter_begin(kind, label, stream);                                                        \
        cudaError_t result = __real_##name arguments;                                                        \
        meter_end(span);                                                                                     \
        return result;                                                                                       \
    }

#define LAUNCH(name, Handle)                                                                                 \
    METERED(name, (Handle kernel, dim3 grid, dim3 block, void **values, size_t shared, cudaStream_t stream), \
            (kernel, grid, block, values, shared, stream), WORK_KERNEL, kernel_name(kernel), stream)

#define UNWRAPPED(...) __VA_ARGS__
/* A call, and its twin that takes a stream. */
#define TWINS(name, parameters, arguments, kind, label)                                                      \
    METERED(name, parameters, arguments, kind, label, NULL)                                                  \
    METERED(name##Async, (UNWRAPPED parameters, cudaStream_t stream), (UNWRAPPED arguments, stream), kind,   \
            label, stream)

#define FILL(name, parameters, arguments) TWINS(name, parameters, arguments, WORK_KERNEL, "(fills)")
#define COPY(name, parameters, arguments)                                                                    \
    TWINS(name, parameters, arguments, way == cudaMemcpyDeviceToDevice ? WORK_KERNEL : WORK_COPY,            \
          "(copies on the device)")

typedef enum cudaMemcpyKind Way;

static const char *kernel_name(const void *kernel) {
    const char *name = NULL;
    if (cudaFuncGetName(&name, kernel) == cudaSuccess) return name;
    cudaGetLastError();
    return "(a kernel)";
}

#if CUDART_VERSION >= 12090
LAUNCH(__cudaLaunchKernel, cudaKernel_t)
#endif
LAUNCH(cudaLaunchKernel, const void *)
LAUNCH(cudaLaunchCooperativeKernel, const void *)
METERED(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel, void **values),
        (config, kernel, values), WORK_KERNEL, kernel_name(kernel), config->stream)
METERED(cudaGraphLaunch, (cudaGraphExec_t graph, cudaStream_t stream), (graph, stream), WORK_KERNEL,
        "(graphs)", stream)

FILL(cudaMemset, (void *to, int value, size_t bytes), (to, value, bytes))
FILL(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
     (to, pitch, value, width, height))

COPY(cudaMemcpy, (void *to, const void *from, size_t bytes, Way way), (to, from, bytes, way))
COPY(cudaMemcpy2D,
     (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height, Way way),
     (to, to_pitch, from, from_pitch, width, height, way))
COPY(cudaMemcpyToSymbol, (const void *to, const void *from, size_t bytes, size_t offset, Way way),
     (to, from, bytes, offset, way))
COPY(cudaMemcpyFromSymbol, (void *to, const void *from, size_t bytes, size_t offset, Way way),
     (to, from, bytes, offset, way))
