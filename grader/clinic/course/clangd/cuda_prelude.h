/* For editors only: read ahead of every CUDA file, so that clangd sees what nvcc declares by itself. clang
 * would do this on its own, but only for a toolkit that it knows and that is laid out as NVIDIA's installer
 * does it. What clang lacks is declared as templates, which give way wherever a later clang has the real
 * thing. */
#pragma clang system_header

#define _NV_RSQRT_SPECIFIER /* from a header of the toolkit's that clang skips */
#include <__clang_cuda_runtime_wrapper.h>

/* What <<<...>>> stands for, where clang has not found a toolkit. */
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);

template <class A, class B> __host__ __device__ auto min(A a, B b) -> decltype(+a + b);
template <class A, class B> __host__ __device__ auto max(A a, B b) -> decltype(+a + b);

#define DECLARE_LOAD(name) template <class T> __device__ T name(const T *address);
#define DECLARE_STORE(name) template <class T, class Value> __device__ void name(T *address, Value value);
#define DECLARE_REDUCTION(name) template <class T> __device__ T name(unsigned mask, T value);
/* clang-format off */
DECLARE_LOAD(__ldca) DECLARE_LOAD(__ldcg) DECLARE_LOAD(__ldcs) DECLARE_LOAD(__ldcv) DECLARE_LOAD(__ldlu)
DECLARE_STORE(__stcg) DECLARE_STORE(__stcs) DECLARE_STORE(__stwb) DECLARE_STORE(__stwt)
DECLARE_REDUCTION(__reduce_add_sync) DECLARE_REDUCTION(__reduce_min_sync) DECLARE_REDUCTION(__reduce_max_sync)
DECLARE_REDUCTION(__reduce_and_sync) DECLARE_REDUCTION(__reduce_or_sync) DECLARE_REDUCTION(__reduce_xor_sync)
/* clang-format on */
#undef DECLARE_LOAD
#undef DECLARE_STORE
#undef DECLARE_REDUCTION
