/* Follows device allocations, and the host memory that copies use. */
#include "rank/gpu/wrap.h"

#include "base/memory.h"
#include "rank/host/device.h"

typedef struct {
    uintptr_t start;
    size_t size;
    Site site;
} GpuAllocation;

static LIST(GpuAllocation) allocations;

bool device_owns(const void *address, Finding *finding) {
    STREAMS_LOCKED;
    for (size_t i = 0; i < allocations.count; i++) {
        const GpuAllocation *allocation = &allocations.items[i];
        if ((uintptr_t)address - allocation->start >= allocation->size) continue;
        finding_relate(finding, site_place(&allocation->site),
                       "%zu bytes of device memory were allocated here", allocation->size);
        return true;
    }
    return false;
}

static cudaError_t allocated(cudaError_t result, void *const *pointer, size_t size) {
    STREAMS_LOCKED;
    if (result == cudaSuccess) LIST_ADD(allocations, (GpuAllocation){(uintptr_t)*pointer, size, site_here()});
    return result;
}

static cudaError_t freed(cudaError_t result, const void *pointer) {
    STREAMS_LOCKED;
    for (size_t i = allocations.count; i-- > 0;)
        if (allocations.items[i].start == (uintptr_t)pointer)
            allocations.items[i] = allocations.items[--allocations.count];
    return result;
}

WRAPPER(cudaMalloc, void **pointer, size_t size) {
    return allocated(CHECKED(cudaMalloc, pointer, size), pointer, size);
}
WRAPPER(cudaMallocAsync, void **pointer, size_t size, cudaStream_t stream) {
    return allocated(CHECKED(cudaMallocAsync, pointer, size, stream), pointer, size);
}
WRAPPER(cudaMallocPitch, void **pointer, size_t *pitch, size_t width, size_t height) {
    cudaError_t result = CHECKED(cudaMallocPitch, pointer, pitch, width, height);
    return allocated(result, pointer, result == cudaSuccess ? *pitch * height : 0);
}
WRAPPER(cudaFreeAsync, void *pointer, cudaStream_t stream) {
    return freed(CHECKED(cudaFreeAsync, pointer, stream), pointer);
}
WRAPPER(cudaFree, void *pointer) {
    STREAMS_LOCKED;
    if (pointer) host_wait_for_device(-1);
    return freed(CHECKED(cudaFree, pointer), pointer);
}

static enum cudaMemoryType memory_type(const void *pointer) {
    struct cudaPointerAttributes attributes = {0};
    cudaPointerGetAttributes(&attributes, pointer);
    return attributes.type;
}

/* Checks a copy's two sides against what is on loan, before it is made. A symbol's side is NULL. */
static void begin_copy(const char *call, const void *to, const void *from, size_t size, cudaStream_t handle,
                       bool waits) {
    STREAMS_LOCKED;
    Stream *stream = gpu_stream(handle);
    if (!stream) return;
    if (waits || (to && memory_type(to) == cudaMemoryTypeUnregistered)) host_wait_for_stream(stream);
    if (to) loan_permits(&(LoanTerms){to, size, true, BORROWER_GPU, call, site_here()});
    if (from) loan_permits(&(LoanTerms){from, size, false, BORROWER_GPU, call, site_here()});
}

static cudaError_t lend_pinned(cudaError_t result, const char *call, const void *to, const void *from,
                               size_t size, cudaStream_t handle) {
    STREAMS_LOCKED;
    Stream *stream = gpu_stream(handle);
    if (result != cudaSuccess || !stream || (to && memory_type(to) == cudaMemoryTypeUnregistered))
        return result;
    Ticket ticket = stream_enqueue(stream);
    if (to && memory_type(to) == cudaMemoryTypeHost)
        stream_lend(ticket, &(LoanTerms){to, size, true, BORROWER_GPU, call, site_here()});
    if (from && memory_type(from) == cudaMemoryTypeHost)
        stream_lend(ticket, &(LoanTerms){from, size, false, BORROWER_GPU, call, site_here()});
    return result;
}

WRAPPER(cudaMemcpy, void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    begin_copy("cudaMemcpy", to, from, size, NULL, true);
    return CHECKED(cudaMemcpy, to, from, size, kind);
}

WRAPPER(cudaMemcpyAsync, void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
        cudaStream_t stream) {
    begin_copy("cudaMemcpyAsync", to, from, size, stream, false);
    return lend_pinned(CHECKED(cudaMemcpyAsync, to, from, size, kind, stream), "cudaMemcpyAsync", to, from,
                       size, stream);
}

/* Of a pitched copy, only the first row is followed. */
WRAPPER(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
        size_t height, enum cudaMemcpyKind kind) {
    begin_copy("cudaMemcpy2D", to, from, height ? width : 0, NULL, true);
    return CHECKED(cudaMemcpy2D, to, to_pitch, from, from_pitch, width, height, kind);
}

WRAPPER(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
        size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    begin_copy("cudaMemcpy2DAsync", to, from, height ? width : 0, stream, false);
    return lend_pinned(
        CHECKED(cudaMemcpy2DAsync, to, to_pitch, from, from_pitch, width, height, kind, stream),
        "cudaMemcpy2DAsync", to, from, height ? width : 0, stream);
}

WRAPPER(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t size, size_t offset,
        enum cudaMemcpyKind kind) {
    begin_copy("cudaMemcpyToSymbol", NULL, from, size, NULL, true);
    return CHECKED(cudaMemcpyToSymbol, symbol, from, size, offset, kind);
}

WRAPPER(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t size, size_t offset,
        enum cudaMemcpyKind kind) {
    begin_copy("cudaMemcpyFromSymbol", to, NULL, size, NULL, true);
    return CHECKED(cudaMemcpyFromSymbol, to, symbol, size, offset, kind);
}
