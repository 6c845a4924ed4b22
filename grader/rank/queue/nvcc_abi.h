/* The calls that nvcc writes into every CUDA object, as declared in the toolkit's crt/ headers, which are
 * C++. */
#ifndef CLINIC_RANK_QUEUE_NVCC_ABI_H
#define CLINIC_RANK_QUEUE_NVCC_ABI_H

#include <cuda_runtime_api.h>

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);
char __cudaInitModule(void **handle);
void __cudaRegisterFunction(void **handle, const char *host_function, char *device_function, const char *name,
                            int thread_limit, uint3 *thread, uint3 *block, dim3 *block_shape,
                            dim3 *grid_shape, int *warp_size);
void __cudaRegisterVar(void **handle, char *host_variable, char *device_variable, const char *name,
                       int external, size_t size, int constant, int global);
void __cudaRegisterManagedVar(void **handle, void **host_pointer, char *device_variable, const char *name,
                              int external, size_t size, int constant, int global);

/* kernel<<<...>>>(...) pushes its configuration, then calls a stub that pops it and launches. */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, cudaStream_t *stream);
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *host_function);
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                               cudaStream_t stream);

#endif
