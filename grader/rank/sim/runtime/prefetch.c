/* Moving managed memory ahead of its use. */
#include "rank/sim/runtime/runtime.h"

#include "rank/sim/time/managed.h"

typedef struct {
    Work work;
    RegionSpan span;
    size_t size;
    bool to_device;
} PrefetchWork;

static bool advance_prefetch(Work *work) {
    const PrefetchWork *item = (PrefetchWork *)work;
    size_t moved = item->span.region->freed
                       ? 0
                       : managed_move(item->span.region, item->span.offset, item->size, item->to_device);
    work->end += time_to_move((double)moved, card_figures()->pinned_upload_gb_per_s);
    return true;
}

/* It changes only time, so a bad argument is let pass. */
static cudaError_t prefetch(const void *pointer, size_t size, bool to_device, cudaStream_t handle) {
    Stream *stream = NULL;
    TRY(find_stream(handle, &stream));
    if (pointer_info(pointer).kind != MEMORY_MANAGED || stream->capture) return cudaSuccess;
    Region *region = memory_find((uintptr_t)pointer, current_device());
    PrefetchWork *item = allocate(1, sizeof *item);
    *item = (PrefetchWork){{.name = runtime_call(),
                            .site = site_here(),
                            .advance = advance_prefetch,
                            .kind = SPAN_COPY,
                            .engine = to_device ? ENGINE_UPLOAD : ENGINE_DOWNLOAD,
                            .share = 1},
                           {region, (uint32_t)((uintptr_t)pointer - region->address)},
                           size,
                           to_device};
    scheduler_enqueue(stream, &item->work);
    return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
    ENTER;
    (void)flags;
    return prefetch(devPtr, count, location.type == cudaMemLocationTypeDevice, stream);
}
#else
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice, cudaStream_t stream) {
    ENTER;
    return prefetch(devPtr, count, dstDevice != cudaCpuDeviceId, stream);
}
#endif
