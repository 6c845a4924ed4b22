/* On a real GPU, MPICH is given a copy of device memory. The copies go in a stream that waits for no other,
 * as a CUDA-aware MPI's do, so a missing synchronize goes wrong here as it would there. */
#include "rank/queue/device_buffers.h"

#include "base/map.h"
#include "base/pages.h"
#include "rank/gpu/wrap.h"

#include <stdlib.h>
#include <string.h>

/* `level` is what the device and the mirror both held when they were last made the same. */
typedef struct {
    size_t size;
    char *bytes, *level;
} Mirror;

typedef struct {
    uintptr_t address;
    size_t size;
} WrittenSpan;

struct DeviceUse {
    LIST(WrittenSpan) written;
};

static Map mirrors; /* by the allocation's start, which the driver reuses */

__typeof__(cudaMemcpyAsync) REAL(cudaMemcpyAsync);
__typeof__(cudaStreamCreateWithFlags) REAL(cudaStreamCreateWithFlags);
__typeof__(cudaStreamDestroy) REAL(cudaStreamDestroy);
__typeof__(cudaStreamSynchronize) REAL(cudaStreamSynchronize);

static Mirror *mirror_of(const Allocation *allocation) {
    STREAMS_LOCKED;
    MapValue *slot = map_slot(&mirrors, allocation->start);
    Mirror *mirror = slot->pointer ? slot->pointer : (slot->pointer = allocate(1, sizeof *mirror));
    if (mirror->size != allocation->size) {
        pages_free(mirror->bytes, mirror->size);
        pages_free(mirror->level, mirror->size);
        *mirror =
            (Mirror){allocation->size, pages_allocate(allocation->size), pages_allocate(allocation->size)};
    }
    return mirror;
}

char *device_mirror(const Allocation *allocation) { return mirror_of(allocation)->bytes; }

static void copy(void *to, const void *from, size_t size) {
    cudaStream_t stream = NULL;
    REAL(cudaStreamCreateWithFlags)(&stream, cudaStreamNonBlocking);
    check_result("a copy for MPI", REAL(cudaMemcpyAsync)(to, from, size, cudaMemcpyDefault, stream));
    check_result("a copy for MPI", REAL(cudaStreamSynchronize)(stream));
    REAL(cudaStreamDestroy)(stream);
}

static char *mirrored(uintptr_t address) {
    PointerInfo info = pointer_info((void *)address);
    return info.is_live ? device_mirror(&info.allocation) + (address - info.allocation.start) : NULL;
}

DeviceUse *device_use_begin(const char *call, const Site *site) {
    (void)call, (void)site;
    return allocate(1, sizeof(DeviceUse));
}

/* A receive buffer is fetched too, since a short message leaves the rest of it alone. */
void device_use_add(DeviceUse *use, uintptr_t address, size_t size, bool writes) {
    PointerInfo info = pointer_info((void *)address);
    char *level = mirror_of(&info.allocation)->level + (address - info.allocation.start);
    copy(mirrored(address), (void *)address, size);
    memcpy(level, mirrored(address), size);
    if (writes) LIST_ADD(use->written, (WrittenSpan){address, size});
}

void device_use_end(DeviceUse *use) {
    for (const WrittenSpan *span = use->written.items; span < use->written.items + use->written.count;
         span++) {
        PointerInfo info = pointer_info((void *)span->address);
        if (!info.is_live) continue;
        copy((void *)span->address, mirrored(span->address), span->size);
        memcpy(mirror_of(&info.allocation)->level + (span->address - info.allocation.start),
               mirrored(span->address), span->size);
    }
    free(use->written.items);
    free(use);
}

/* What MPI has changed goes to the device, and then all of it comes back. */
void device_window_sync(uintptr_t address, size_t size) {
    PointerInfo info = pointer_info((void *)address);
    if (!info.is_live) return;
    Mirror *mirror = mirror_of(&info.allocation);
    char *bytes = mirrored(address), *level = mirror->level + (bytes - mirror->bytes);
    for (size_t start = 0, end = 0; start < size; start = end + 1) {
        for (end = start; end < size && bytes[end] != level[end];) end++;
        if (end > start) copy((void *)(address + start), bytes + start, end - start);
    }
    copy(level, (void *)address, size);
    memcpy(bytes, level, size);
}
