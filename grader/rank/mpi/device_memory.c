/* CUDA-aware MPI. A device pointer is swapped for its mirror (rank/queue/device_buffers.h), so the rest of
 * the MPI layer, and MPICH, see only host memory. The calls that only this needs are here too. */
#include "rank/host/probe.h"
#include "rank/mpi/buffer.h"
#include "rank/mpi/collective.h"

int MPIX_Query_cuda_support(void);
int MPIX_GPU_query_support(int gpu_type, int *is_supported);

static bool knows_that_it_needs_support;

int MPIX_Query_cuda_support(void) {
    knows_that_it_needs_support = true;
    return !probe_settings()->plain_mpi;
}

int MPIX_GPU_query_support(int gpu_type, int *is_supported) {
    enum { TYPE_CUDA = 0 };
    *is_supported = gpu_type == TYPE_CUDA && MPIX_Query_cuda_support();
    return MPI_SUCCESS;
}

uintptr_t mirrored_allocation(const void *pointer) {
    PointerInfo info = pointer_info(pointer);
    return info.kind == MEMORY_DEVICE && !probe_settings()->plain_mpi &&
                   pointer_info((void *)info.allocation.start).is_live
               ? info.allocation.start
               : 0;
}

void *host_view(const void *pointer) {
    uintptr_t start = mirrored_allocation(pointer);
    if (!start) return (void *)pointer;
    Allocation allocation = pointer_info((void *)start).allocation;
    return (void *)((uintptr_t)device_mirror(&allocation) + ((uintptr_t)pointer - start));
}

void explain_device_pointer(const Call *call, const void *pointer, Finding *finding) {
    finding->kind = KIND_INVALID_POINTER;
    if (probe_settings()->plain_mpi) {
        finding_say(finding->message, "device pointer given to %s", call->name);
        finding_say(finding->idea, "This MPI is not CUDA-aware: it reads and writes host memory only.");
        return;
    }
    if (pointer_info(pointer).is_live)
        probe_unsupported(site_place(&call->site),
                          "a datatype that holds absolute addresses of device memory");
    finding_say(finding->message, "%s is given device memory that does not exist, or was freed", call->name);
    finding_say(finding->idea, "Freeing memory ends its life for every copy of the pointer.");
}

static void warn_once(const Call *call) {
    if (knows_that_it_needs_support) return;
    knows_that_it_needs_support = true;
    Finding warning = call_finding(
        call, KIND_LIKELY_MISTAKE,
        "That is right with an MPI that was built for CUDA, as most clusters' are. Any other crashes here, "
        "as Debian's MPICH does. MPIX_Query_cuda_support(), from mpi-ext.h, says which you have.");
    finding_say(warning.message, "%s is given a device pointer, which needs a CUDA-aware MPI", call->name);
    probe_warn(&warning);
}

void use_device_buffer(Call *call, const Buffer *buffer) {
    PointerInfo info = pointer_info((void *)buffer->device_allocation);
    Finding finding = {.kind = KIND_OUT_OF_BOUNDS};
    if (!buffer_bytes(buffer)) return;
    if (buffer->layout->opaque)
        probe_unsupported(site_place(&call->site), "this kind of datatype on device memory");
    if (!info.is_live) {
        relate_allocation(&finding, info.allocation);
        explain_device_pointer(call, (void *)buffer->device_allocation, &finding);
        report_memory(call, buffer, &finding, "but the memory is gone");
    }
    warn_once(call);
    char *mirror = device_mirror(&info.allocation);
    for (BufferStretch stretch = {0}; buffer_next(buffer, &stretch);) {
        size_t offset = (uintptr_t)stretch.start - (uintptr_t)mirror;
        if (offset >= info.allocation.size || stretch.size > info.allocation.size - offset) {
            relate_allocation(&finding, info.allocation);
            report_overrun(call, buffer, &finding,
                           offset < info.allocation.size ? mirror + info.allocation.size : NULL);
        }
        if (call->only_describes) continue;
        if (!call->device_uses.count) LIST_ADD(call->device_uses, device_use_begin(call->name, &call->site));
        device_use_add(call->device_uses.items[0], buffer->device_allocation + offset, stretch.size,
                       buffer->written);
    }
}

/* The calls below are checked only for device memory. */
static void *viewed(Call *call, const void *base, int64_t count, MPI_Datatype type, bool written) {
    Buffer buffer;
    if (pointer_info(base).kind == MEMORY_DEVICE &&
        buffer_describe(call, &buffer, base, count, type, written))
        check_memory(call, &buffer);
    return host_view(base);
}

ENTRY(Pack, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize, int *position,
      MPI_Comm comm) {
    CALL(Pack);
    return REAL(Pack)(viewed(&call, inbuf, incount, datatype, false), incount, datatype,
                      viewed(&call, outbuf, outsize, MPI_BYTE, true), outsize, position, comm);
}

ENTRY(Unpack, const void *inbuf, int insize, int *position, void *outbuf, int outcount, MPI_Datatype datatype,
      MPI_Comm comm) {
    CALL(Unpack);
    return REAL(Unpack)(viewed(&call, inbuf, insize, MPI_BYTE, false), insize, position,
                        viewed(&call, outbuf, outcount, datatype, true), outcount, datatype, comm);
}

ENTRY(Reduce_local, const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op) {
    CALL(Reduce_local);
    return REAL(Reduce_local)(viewed(&call, inbuf, count, datatype, false),
                              viewed(&call, inoutbuf, count, datatype, true), count, datatype,
                              sound_operation(op, datatype));
}

#define FILE_CALLS(verb, Pointer, written)                                                                   \
    FILE_CALL(File_##verb, (MPI_File fh), (fh), Pointer, written)                                            \
    FILE_CALL(File_##verb##_all, (MPI_File fh), (fh), Pointer, written)                                      \
    FILE_CALL(File_##verb##_shared, (MPI_File fh), (fh), Pointer, written)                                   \
    FILE_CALL(File_##verb##_ordered, (MPI_File fh), (fh), Pointer, written)                                  \
    FILE_CALL(File_##verb##_at, (MPI_File fh, MPI_Offset offset), (fh, offset), Pointer, written)            \
    FILE_CALL(File_##verb##_at_all, (MPI_File fh, MPI_Offset offset), (fh, offset), Pointer, written)
#define FILE_CALL(name, parameters, arguments, Pointer, written)                                             \
    ENTRY(name, SPREAD parameters, Pointer buf, int count, MPI_Datatype datatype, MPI_Status *status) {      \
        CALL(name);                                                                                          \
        void *view = viewed(&call, buf, count, datatype, written);                                           \
        return UNLOCKED(name, (SPREAD arguments, view, count, datatype, status));                            \
    }
FILE_CALLS(read, void *, true)
FILE_CALLS(write, const void *, false)
