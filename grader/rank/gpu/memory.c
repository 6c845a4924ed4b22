/* Follows allocations, and the host memory that copies use. The list here is asked in place of the driver,
 * which cannot be called from a signal handler, and would be started by a program that only uses MPI. */
#include "rank/gpu/wrap.h"

#include "base/memory.h"
#include "rank/host/pointer.h"
#include "rank/host/probe.h"

#include <stdlib.h>

static LIST(PointerInfo) allocations;

PointerInfo pointer_info(const void *pointer) {
    STREAMS_LOCKED;
    for (size_t i = allocations.count; i-- > 0;) {
        const Allocation *allocation = &allocations.items[i].allocation;
        if ((uintptr_t)pointer - allocation->start < allocation->size) return allocations.items[i];
    }
    return (PointerInfo){.kind = MEMORY_PAGEABLE};
}

static void forget(size_t index) {
    free((void *)allocations.items[index].allocation.allocated_at);
    allocations.items[index] = allocations.items[--allocations.count];
}

static void forget_allocation(const void *start) {
    STREAMS_LOCKED;
    for (size_t i = allocations.count; i-- > 0;)
        if (allocations.items[i].allocation.start == (uintptr_t)start) forget(i);
}

static void remember(MemoryKind kind, const char *allocator, const void *start, size_t size) {
    STREAMS_LOCKED;
    forget_allocation(start);
    Site *site = allocate(1, sizeof *site);
    *site = site_here();
    LIST_ADD(
        allocations,
        (PointerInfo){kind, {(uintptr_t)start, size, gpu_current_device(), allocator, site, NULL}, true});
}

/* `start` and `size` are read only if the call succeeds. */
#define ALLOCATOR(name, parameters, kind, start, size, ...)                                                  \
    WRAPPER(name, UNWRAPPED parameters) {                                                                    \
        cudaError_t result = CHECKED(name, __VA_ARGS__);                                                     \
        if (result == cudaSuccess) remember(kind, #name, start, size);                                       \
        return result;                                                                                       \
    }
#define UNWRAPPED(...) __VA_ARGS__

static MemoryKind symbol_kind(const void *address) {
    struct cudaPointerAttributes attributes = {0};
    cudaPointerGetAttributes(&attributes, address);
    return attributes.type == cudaMemoryTypeManaged ? MEMORY_MANAGED : MEMORY_DEVICE;
}

static size_t symbol_size(const void *symbol) {
    size_t size = 0;
    cudaGetSymbolSize(&size, symbol);
    return size;
}

// clang-format off
ALLOCATOR(cudaMalloc, (void **to, size_t size), MEMORY_DEVICE, *to, size, to, size)
ALLOCATOR(cudaMallocAsync, (void **to, size_t size, cudaStream_t stream), MEMORY_DEVICE, *to, size,
          to, size, stream)
ALLOCATOR(cudaMallocFromPoolAsync, (void **to, size_t size, cudaMemPool_t pool, cudaStream_t stream), MEMORY_DEVICE, *to, size, to, size, pool, stream)
ALLOCATOR(cudaMallocPitch, (void **to, size_t *pitch, size_t width, size_t height), MEMORY_DEVICE,
          *to, *pitch * height, to, pitch, width, height)
ALLOCATOR(cudaMalloc3D, (struct cudaPitchedPtr *to, struct cudaExtent extent), MEMORY_DEVICE,
          to->ptr, to->pitch * extent.height * extent.depth, to, extent)
ALLOCATOR(cudaGetSymbolAddress, (void **to, const void *symbol), symbol_kind(*to), *to, symbol_size(symbol),
          to, symbol)
ALLOCATOR(cudaMallocManaged, (void **to, size_t size, unsigned flags), MEMORY_MANAGED, *to, size,
          to, size, flags)
ALLOCATOR(cudaMallocHost, (void **to, size_t size), MEMORY_PINNED, *to, size, to, size)
ALLOCATOR(cudaHostAlloc, (void **to, size_t size, unsigned flags), MEMORY_PINNED, *to, size, to, size, flags)
ALLOCATOR(cudaHostRegister, (void *start, size_t size, unsigned flags), MEMORY_PINNED, start, size,
          start, size, flags)
// clang-format on

WRAPPER(cudaFreeAsync, void *pointer, cudaStream_t stream) {
    forget_allocation(pointer);
    return CHECKED(cudaFreeAsync, pointer, stream);
}

/* These wait for the device. */
#define FREEING_CALL(name)                                                                                   \
    WRAPPER(name, void *pointer) {                                                                           \
        STREAMS_LOCKED;                                                                                      \
        if (pointer) host_wait_for_device(-1);                                                               \
        forget_allocation(pointer);                                                                          \
        return CHECKED(name, pointer);                                                                       \
    }

FREEING_CALL(cudaFree)
FREEING_CALL(cudaFreeHost)
FREEING_CALL(cudaHostUnregister)

WRAPPER(cudaDeviceReset, void) {
    STREAMS_LOCKED;
    int device = gpu_current_device();
    host_wait_for_device(device);
    for (size_t i = allocations.count; i-- > 0;)
        if (allocations.items[i].allocation.device == device) forget(i);
    return REAL(cudaDeviceReset)();
}

static bool writes_pageable_memory(const GpuWork *copy) {
    return copy->to && pointer_info(copy->to).kind == MEMORY_PAGEABLE;
}

static LoanTerms use_of(const GpuWork *copy, bool writes) {
    return (LoanTerms){
        writes ? copy->to : copy->from, copy->bytes, writes, BORROWER_GPU, copy->call, site_here()};
}

void copy_begin(const GpuWork *copy) {
    STREAMS_LOCKED;
    Stream *stream = gpu_stream(copy->stream);
    if (!stream) return;
    if (!copy->asynchronous || writes_pageable_memory(copy)) host_wait_for_stream(stream);
    for (int writes = 1; writes >= 0; writes--) {
        LoanTerms use = use_of(copy, writes);
        if (use.start) loan_permits(&use);
    }
}

void lend_pinned_sides(const GpuWork *copy) {
    if (probe_settings()->lends_nothing) return;
    STREAMS_LOCKED;
    Stream *stream = gpu_stream(copy->stream);
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    cudaStreamIsCapturing(copy->stream, &capture); /* a captured copy has not started */
    if (!stream || capture || writes_pageable_memory(copy)) return;
    Ticket ticket = stream_enqueue(stream);
    for (int writes = 1; writes >= 0; writes--) {
        LoanTerms use = use_of(copy, writes);
        if (pointer_info(use.start).kind == MEMORY_PINNED) stream_lend(ticket, &use);
    }
}
