/* Device memory and events that ranks of one node share. Exported memory moves to a file in memory, which the
 * others map. Each rank checks only its own accesses to it, so a race between two ranks there is not found.
 */
#include "rank/host/probe.h"
#include "rank/sim/runtime/runtime.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uint64_t magic;
    pid_t process;
    int file, node, device;
    uint32_t size;
} Export;

typedef struct SharedEvent {
    _Atomic uint64_t recorded, reached;
} SharedEvent;

static const uint64_t magic = 0x6370692063696e69;
static Map files; /* by the region or event that was exported, from 1 */
static bool is_sharing;

bool memory_is_shared_with_others(void) { return is_sharing; }

static int own_node(void) { return probe_settings()->conditions.nodes[probe_rank()]; }

static void *map_file(int file, size_t size) {
    void *bytes = file < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED) probe_machine_trouble("the ranks could not share device memory");
    is_sharing = true;
    return bytes;
}

/* Returns the new mapping, or NULL if `subject` was exported before. */
static void *export_file(const void *subject, uint32_t size, int device, void *handle) {
    MapValue *known = map_slot(&files, (uintptr_t)subject);
    void *bytes = NULL;
    if (!known->number) {
        int file = memfd_create("clinic-ipc", MFD_CLOEXEC);
        bytes = map_file(ftruncate(file, size) == 0 ? file : -1, size);
        known->number = (uint64_t)file + 1;
    }
    Export export = {magic, getpid(), (int)known->number - 1, own_node(), device, size};
    memset(handle, 0, CUDA_IPC_HANDLE_SIZE);
    memcpy(handle, &export, sizeof export);
    return bytes;
}

static cudaError_t import_file(const void *handle, Export *export, void **bytes) {
    memcpy(export, handle, sizeof *export);
    if (export->magic != magic)
        return refuse(cudaErrorInvalidValue,
                      "the handle is not one that CUDA made. Was all of it sent, as bytes?");
    if (export->process == getpid())
        return refuse(cudaErrorDeviceUninitialized, "a process cannot open a handle of its own");
    if (export->node != own_node())
        return refuse(cudaErrorInvalidResourceHandle, "the handle comes from another node");
    int file = open(phrase("/proc/%d/fd/%d", (int)export->process, export->file).text, O_RDWR | O_CLOEXEC);
    if (file < 0) return refuse(cudaErrorInvalidResourceHandle, "the process that made the handle has ended");
    *bytes = map_file(file, export->size);
    close(file);
    return cudaSuccess;
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *devPtr) {
    ENTER;
    REQUIRE_POINTER(handle);
    PointerInfo info = pointer_info(devPtr);
    Region *region = memory_find((uintptr_t)devPtr, current_device());
    if (!info.is_live || info.kind != MEMORY_DEVICE || region->variable)
        return refuse(cudaErrorInvalidValue, "only memory from cudaMalloc can be shared");
    uint8_t *bytes = export_file(region, region->size, region->device, handle);
    if (!bytes) return cudaSuccess;
    refuse_free_under_mpi(region);
    memcpy(bytes, region->bytes, region->size);
    memory_export(region, bytes);
    return cudaSuccess;
}

cudaError_t cudaIpcOpenMemHandle(void **devPtr, cudaIpcMemHandle_t handle, unsigned flags) {
    ENTER;
    Export export;
    void *bytes = NULL;
    REQUIRE_POINTER(devPtr);
    if (flags != cudaIpcMemLazyEnablePeerAccess)
        return refuse(cudaErrorInvalidValue, "its flags must be cudaIpcMemLazyEnablePeerAccess");
    TRY(import_file(&handle, &export, &bytes));
    Region *region = allocate_device_memory(export.size);
    if (!region) return cudaErrorMemoryAllocation;
    memory_export(region, bytes);
    *devPtr = (void *)region->address;
    return cudaSuccess;
}

cudaError_t cudaIpcCloseMemHandle(void *devPtr) {
    ENTER;
    return free_with("cudaIpcCloseMemHandle", devPtr);
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event) {
    ENTER;
    const unsigned needed = cudaEventInterprocess | cudaEventDisableTiming;
    REQUIRE_POINTER(handle);
    if (!event_named(event) || (event->flags & needed) != needed)
        return refuse(
            cudaErrorInvalidResourceHandle,
            "it needs an event that was created with cudaEventInterprocess and cudaEventDisableTiming");
    SharedEvent *shared = export_file(event, sizeof(SharedEvent), event->device, handle);
    if (shared) event->shared = shared;
    return cudaSuccess;
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
    ENTER;
    Export export;
    void *shared = NULL;
    TRY(import_file(&handle, &export, &shared));
    TRY(cudaEventCreateWithFlags(event, cudaEventInterprocess | cudaEventDisableTiming));
    (*event)->shared = shared;
    return cudaSuccess;
}

typedef struct {
    Work work;
    SharedEvent *shared;
    uint64_t recording;
} SharedEventWork;

static bool reach(Work *work) {
    SharedEventWork *item = (SharedEventWork *)work;
    if (item->shared->reached < item->recording) item->shared->reached = item->recording;
    return true;
}

static bool has_been_reached(Work *work) {
    return ((SharedEventWork *)work)->shared->reached >= ((SharedEventWork *)work)->recording;
}

static void enqueue(Stream *stream, SharedEventWork described) {
    SharedEventWork *item = allocate(1, sizeof *item);
    *item = described;
    scheduler_enqueue(stream, &item->work);
}

void ipc_event_recorded(SharedEvent *shared, Stream *stream) {
    enqueue(stream, (SharedEventWork){{.advance = reach}, shared, ++shared->recorded});
}

void ipc_event_awaited(SharedEvent *shared, Stream *stream) {
    enqueue(stream, (SharedEventWork){
                        {.advance = has_been_reached, .wait = nap_without_lock, .needs_other_ranks = true},
                        shared,
                        shared->recorded});
}
