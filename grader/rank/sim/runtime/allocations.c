/* Allocating and freeing device, managed and pinned memory. The last two come from the host's heap, so that
 * the sanitizer checks the host's use of them. */
#include "rank/sim/runtime/runtime.h"

#include "base/phrase.h"
#include "rank/host/pointer.h"
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/host/unset.h"
#include "rank/host/unwritten.h"

#include <stdlib.h>
#include <string.h>

enum { PITCH_ALIGNMENT = 512, MOST_HOST_BYTES = 1 << 30 };

typedef struct {
    Region *region;
    int device;     /* that was current */
    bool inherited; /* from an earlier case, and so not counted as used */
} LiveRegion;

static const char registered_by[] = "cudaHostRegister", allocated_in_graph[] = "cudaMallocAsync, in a graph,";
static LIST(LiveRegion) live;
static size_t used[MOST_DEVICES];

PointerInfo pointer_info(const void *pointer) {
    STREAMS_LOCKED;
    uint64_t address = (uintptr_t)pointer;
    const Region *region = memory_find(address, current_device());
    bool is_live = region && !region->freed && region_holds(region, address);
    if (is_live) return (PointerInfo){region->kind, region_allocation(region), true};
    if (!in_device_window(address)) return (PointerInfo){.kind = MEMORY_PAGEABLE};
    return (PointerInfo){MEMORY_DEVICE, region ? region_allocation(region) : (Allocation){0}, false};
}

size_t pooled_bytes(int device) {
    size_t bytes = 0;
    for (const LiveRegion *one = live.items; one < live.items + live.count; one++)
        if (one->device == device && strstr(one->region->allocator, "Async")) bytes += one->region->size;
    return bytes;
}

static Site *keep_site(void) {
    Site *site = allocate(1, sizeof *site);
    *site = site_here();
    return site;
}

static void adopt(Region *region, const char *allocator) {
    region->allocator = allocator;
    region->allocated_at = keep_site();
    LIST_ADD(live, (LiveRegion){region, current_device(), false});
}

static Region *new_region(size_t size, MemoryKind kind) {
    int device = current_device();
    if (kind != MEMORY_DEVICE) {
        void *bytes = NULL;
        if (size > MOST_HOST_BYTES || posix_memalign(&bytes, ALLOCATION_ALIGNMENT, size) != 0) return NULL;
        return memory_add_host(bytes, (uint32_t)size, kind);
    }
    if (size > LARGEST_REGION || size > device_memory() - used[device]) return NULL;
    Region *region = memory_add_device((uint32_t)size, 1);
    if (!region) probe_unsupported(site_caller(), "more than three million device allocations");
    region->device = device;
    used[device] += size;
    return region;
}

static cudaError_t fail_allocation(MemoryKind kind, size_t size) {
    size_t in_use = used[current_device()];
    Phrase why = kind != MEMORY_DEVICE ? phrase("the host has no room for that")
                 : in_use              ? phrase("%s of the GPU's %s are allocated and not yet freed",
                                                with_commas(in_use).text, counted(device_memory(), "byte").text)
                                       : phrase("the GPU has only %s", counted(device_memory(), "byte").text);
    note_failed_allocation(site_caller(), runtime_call(), size, why.text);
    return set_error(cudaErrorMemoryAllocation);
}

Region *allocate_device_memory(size_t size) {
    Region *region = new_region(size, MEMORY_DEVICE);
    if (region)
        adopt(region, runtime_call());
    else
        fail_allocation(MEMORY_DEVICE, size);
    return region;
}

static void spend_on_pinning(size_t size, double gb_per_s) {
    if (time_is_modelled())
        model_spend(from_microseconds(card_figures()->pinning_us) + time_to_move((double)size, gb_per_s));
}

static cudaError_t allocate_in(MemoryKind kind, void **pointer, size_t size) {
    REQUIRE_POINTER(pointer);
    if (pointer_info(pointer).kind == MEMORY_DEVICE)
        return refuse(cudaErrorInvalidValue,
                      "the place for its result is in device memory, which the host cannot write");
    *pointer = NULL;
    if (!size) return cudaSuccess;
    Region *region = new_region(size, kind);
    if (!region) return fail_allocation(kind, size);
    adopt(region, runtime_call());
    if (kind != MEMORY_DEVICE) watch_fresh_host_region(region);
    if (kind == MEMORY_PINNED) spend_on_pinning(size, card_figures()->pinned_allocation_gb_per_s);
    if (strstr(region->allocator, "Async"))
        pools_note_use(region->device);
    else
        model_spend(from_microseconds(card_figures()->allocation_us));
    memcpy((void *)pointer, &region->address, sizeof *pointer);
    return cudaSuccess;
}

static void release(Region *region, Site site) {
    size_t index = live.count;
    while (index > 0 && live.items[index - 1].region != region) index--;
    if (index-- == 0) return; /* another thread, or another stream, has freed it meanwhile */
    refuse_free_under_mpi(region);
    void *bytes = region->bytes;
    size_t counted = live.items[index].inherited ? 0 : region->size;
    live.items[index] = live.items[--live.count];
    region->freed_at = allocate(1, sizeof(Site));
    *region->freed_at = site;
    if (region->kind != MEMORY_DEVICE) unwritten_forget(bytes);
    memory_retire(region);
    if (region->kind == MEMORY_DEVICE)
        used[region->device] -= counted;
    else if (region->allocator != registered_by)
        free(bytes);
}

cudaError_t cudaDeviceReset(void) {
    ENTER;
    int device = current_device();
    wait_for_device(device);
    for (size_t i = live.count; i-- > 0;)
        if (live.items[i].device == device) release(live.items[i].region, site_here());
    modules_reset(device);
    forget_peers(device);
    return cudaSuccess;
}

static const char *freeing_call(MemoryKind kind, const char *allocator) {
    if (strstr(allocator, "Ipc")) return "cudaIpcCloseMemHandle";
    if (strstr(allocator, "Array")) return "cudaFreeArray";
    return allocator == registered_by ? "cudaHostUnregister"
           : kind == MEMORY_PINNED    ? "cudaFreeHost"
                                      : "cudaFree";
}

static cudaError_t refuse_free(const void *pointer, const char *call) {
    const Region *region = memory_find((uintptr_t)pointer, current_device());
    if (region && !region_holds(region, (uintptr_t)pointer)) region = NULL;
    const char *why = "the pointer did not come from a CUDA allocation";
    if (is_unset_pointer((uintptr_t)pointer))
        why = "the pointer was never set";
    else if (region && region->freed)
        why = "the memory was already freed";
    else if (region && region->allocated_at)
        why = strcmp(freeing_call(region->kind, region->allocator), call) != 0
                  ? "this memory is freed by another call"
                  : "the pointer is not the start of its allocation";
    Finding finding = refusal(KIND_INVALID_POINTER, "%s", why);
    finding_say(finding.idea,
                "Each allocation is freed once, through the very pointer that it gave, by the matching "
                "call: cudaFree for cudaMalloc, cudaFreeHost for cudaMallocHost, free for malloc.");
    if (region) relate_region(&finding, region);
    return refuse_with(cudaErrorInvalidValue, &finding);
}

static Region *freeable_by(const char *call, const void *pointer) {
    Region *region = memory_find((uintptr_t)pointer, current_device());
    bool is_start = region && !region->freed && region->allocated_at && region->address == (uintptr_t)pointer;
    return is_start && strcmp(freeing_call(region->kind, region->allocator), call) == 0 ? region : NULL;
}

/* A graph's allocation comes back at each launch, so it is kept. */
cudaError_t free_with(const char *call, const void *pointer) {
    if (!pointer) return cudaSuccess;
    TRY(refuse_unless_capture_is_relaxed());
    Region *region = freeable_by(call, pointer);
    if (!region) return refuse_free(pointer, call);
    wait_for_device(region->device);
    model_spend(from_microseconds(card_figures()->allocation_us));
    if (region->allocator != allocated_in_graph) release(region, site_here());
    return cudaSuccess;
}

static void before_heap_free(const void *block) {
    if ((uintptr_t)block % ALLOCATION_ALIGNMENT || runtime_call() || !live.count) return;
    PointerInfo info = pointer_info(block);
    if (!info.is_live || info.allocation.allocator == registered_by) return;
    Site site = site_unwound();
    Finding finding = {.kind = KIND_INVALID_POINTER, .place = site_place(&site)};
    finding_say(finding.message, "memory from %s is given to free or delete", info.allocation.allocator);
    finding_say(finding.idea, "Memory must go back to where it came from: this is for %s.",
                freeing_call(info.kind, info.allocation.allocator));
    relate_allocation(&finding, info.allocation);
    probe_fatal(&finding);
}

/* What one case leaves allocated must not starve the next. */
static void begin_case(void) {
    for (size_t i = 0; i < live.count; i++) live.items[i].inherited = true;
    memset(used, 0, sizeof used);
}

__attribute__((constructor)) static void install(void) {
    probe_listen(PROBE_CASE_BEGIN, begin_case);
    sanitizer_watch_frees(before_heap_free);
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    ENTER;
    TRY(fail_if_planned(FAILING_MALLOC));
    TRY(refuse_unless_capture_is_relaxed());
    return allocate_in(MEMORY_DEVICE, devPtr, size);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    ENTER;
    TRY(fail_if_planned(FAILING_MALLOC));
    Stream *stream = NULL;
    TRY(find_stream(hStream, &stream));
    TRY(allocate_in(MEMORY_DEVICE, devPtr, size));
    if (size && stream->capture)
        memory_find((uintptr_t)*devPtr, current_device())->allocator = allocated_in_graph;
    return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height) {
    ENTER;
    size_t size = 0;
    REQUIRE_POINTER(pitch);
    *pitch = width + -width % PITCH_ALIGNMENT;
    return allocate_in(MEMORY_DEVICE, devPtr,
                       __builtin_mul_overflow(*pitch, height, &size) ? SIZE_MAX : size);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent) {
    ENTER;
    REQUIRE_POINTER(pitchedDevPtr);
    *pitchedDevPtr = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width,
                           extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
    ENTER;
    TRY(fail_if_planned(FAILING_MALLOC));
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return refuse(cudaErrorInvalidValue, "its flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    return allocate_in(MEMORY_MANAGED, devPtr, size);
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    ENTER;
    return allocate_in(MEMORY_PINNED, ptr, size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
    ENTER;
    (void)flags; /* with unified addressing, all pinned memory is mapped and portable */
    return allocate_in(MEMORY_PINNED, pHost, size);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags) {
    ENTER;
    (void)flags;
    if (!ptr || !size || size > LARGEST_REGION || pointer_info(ptr).kind == MEMORY_DEVICE)
        return refuse(cudaErrorInvalidValue, "it needs a range of host memory");
    if (pointer_info(ptr).is_live || pointer_info((char *)ptr + size - 1).is_live)
        return refuse(cudaErrorHostMemoryAlreadyRegistered, "the memory is pinned already");
    adopt(memory_add_host(ptr, (uint32_t)size, MEMORY_PINNED), registered_by);
    spend_on_pinning(size, card_figures()->pinning_gb_per_s);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr) {
    ENTER;
    return free_with("cudaFree", devPtr);
}

typedef struct {
    Work work;
    Region *region;
} FreeWork;

/* Freeing races with other streams' work as a write does. */
static bool advance_free(Work *work) {
    Region *region = ((FreeWork *)work)->region;
    if (!region->freed) checks_use(work, (RegionSpan){region, 0}, region->size, true);
    release(region, work->site);
    return true;
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    ENTER;
    Stream *stream = NULL;
    TRY(find_stream(hStream, &stream));
    Region *region = freeable_by("cudaFree", devPtr);
    if (!region || region->kind != MEMORY_DEVICE) return free_with("cudaFree", devPtr);
    if (stream->capture || region->allocator == allocated_in_graph) return cudaSuccess;
    FreeWork *item = allocate(1, sizeof *item);
    *item = (FreeWork){{.name = runtime_call(), .site = site_here(), .advance = advance_free}, region};
    scheduler_enqueue(stream, &item->work);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr) {
    ENTER;
    return free_with("cudaFreeHost", ptr);
}

cudaError_t cudaHostUnregister(void *ptr) {
    ENTER;
    return free_with("cudaHostUnregister", ptr);
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags) {
    ENTER;
    REQUIRE_POINTER(pDevice);
    MemoryKind kind = pointer_info(pHost).kind;
    if (flags || kind == MEMORY_DEVICE || kind == MEMORY_PAGEABLE)
        return refuse(cudaErrorInvalidValue, "the memory is not pinned host memory");
    *pDevice = pHost;
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *pFlags, void *pHost) {
    ENTER;
    REQUIRE_POINTER(pFlags);
    if (pointer_info(pHost).kind != MEMORY_PINNED)
        return refuse(cudaErrorInvalidValue, "the memory is not pinned host memory");
    *pFlags = cudaHostAllocMapped;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr) {
    ENTER;
    static const enum cudaMemoryType types[] = {[MEMORY_DEVICE] = cudaMemoryTypeDevice,
                                                [MEMORY_MANAGED] = cudaMemoryTypeManaged,
                                                [MEMORY_PINNED] = cudaMemoryTypeHost};
    REQUIRE_POINTER(attributes);
    PointerInfo info = pointer_info(ptr);
    *attributes = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId, .hostPointer = (void *)ptr};
    if (!info.is_live) return cudaSuccess;
    attributes->type = types[info.kind];
    attributes->device = info.kind == MEMORY_DEVICE ? info.allocation.device : current_device();
    attributes->devicePointer = (void *)ptr;
    if (info.kind == MEMORY_DEVICE) attributes->hostPointer = NULL;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    ENTER;
    size_t left = device_memory() - used[current_device()];
    if (free) *free = left < LARGEST_REGION ? left : LARGEST_REGION;
    if (total) *total = device_memory();
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
    ENTER;
    Region *region = NULL;
    REQUIRE_POINTER(devPtr);
    TRY(find_symbol(symbol, &region));
    memcpy((void *)devPtr, &region->address, sizeof *devPtr);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    ENTER;
    Region *region = NULL;
    REQUIRE_POINTER(size);
    TRY(find_symbol(symbol, &region));
    *size = region->size;
    return cudaSuccess;
}
