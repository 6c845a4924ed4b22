/* Included ahead of every CUDA file on the simulator. Code is compiled for compute capability 7.5, whose
 * headers leave out the warp reductions that later cards have. The simulator runs them, so they are declared
 * here. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#pragma GCC system_header

#define CLINIC_REDUCE(operation, type, suffix)                                                               \
    static __device__ __forceinline__ type __reduce_##operation##_sync(unsigned mask, type value) {          \
        type result;                                                                                         \
        asm volatile("redux.sync." #operation suffix " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); \
        return result;                                                                                       \
    }

CLINIC_REDUCE(add, int, ".s32")
CLINIC_REDUCE(min, int, ".s32")
CLINIC_REDUCE(max, int, ".s32")
CLINIC_REDUCE(add, unsigned, ".u32")
CLINIC_REDUCE(min, unsigned, ".u32")
CLINIC_REDUCE(max, unsigned, ".u32")
CLINIC_REDUCE(and, unsigned, ".b32")
CLINIC_REDUCE(or, unsigned, ".b32")
CLINIC_REDUCE(xor, unsigned, ".b32")
#undef CLINIC_REDUCE

#endif
