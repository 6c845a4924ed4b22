/* Checks a buffer's memory and moves its bytes. Everything goes stretch by stretch, so the gaps in a derived
 * datatype stay the program's own. */
#include "rank/mpi/buffer.h"

#include "rank/host/pointer.h"
#include "rank/host/probe.h"
#include "rank/host/unset.h"
#include "rank/host/unwritten.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    MPI_Datatype type;
    TypeLayout *layout;
} KnownType;

static LIST(KnownType) known;

static TypeLayout *layout_find(Call *call, MPI_Datatype type) {
    for (size_t i = 0; i < known.count; i++)
        if (known.items[i].type == type) return known.items[i].layout;
    int size = 0; /* asked for only so that MPICH checks that the type exists and is committed */
    call->error = PMPI_Pack_size(0, type, call->comm, &size);
    if (call->error) return NULL;
    TypeLayout *layout = layout_decode(type);
    LIST_ADD(known, (KnownType){type, layout});
    return layout;
}

ENTRY(Type_free, MPI_Datatype *datatype) {
    CALL(Type_free);
    for (size_t i = 0; datatype && i < known.count; i++) {
        if (known.items[i].type != *datatype) continue;
        layout_release(known.items[i].layout);
        known.items[i] = known.items[--known.count];
    }
    return REAL(Type_free)(datatype);
}

bool buffer_describe(Call *call, Buffer *buffer, const void *base, int64_t count, MPI_Datatype type,
                     bool written) {
    if (count < 0)
        return call_refuse(call, MPI_ERR_COUNT,
                           value_oddness(&(int){(int)count}, sizeof(int), false, true)
                               ? "This count comes from a variable that was never set on this rank. Each "
                                 "rank has its own variables."
                               : "A count is a number of elements, and cannot be negative.",
                           "is given the count %" PRId64, count);
    *buffer = (Buffer){(uintptr_t)host_view(base), count, NULL, written, mirrored_allocation(base)};
    if (!count && type == MPI_DATATYPE_NULL) type = MPI_BYTE;
    buffer->layout = layout_find(call, type);
    return buffer->layout != NULL;
}

int64_t buffer_bytes(const Buffer *buffer) { return buffer->count * buffer->layout->size; }

Signature buffer_signature(const Buffer *buffer) {
    return signature_of(buffer->layout, buffer_bytes(buffer));
}

bool buffer_next(const Buffer *buffer, BufferStretch *stretch) {
    const TypeLayout *layout = buffer->layout;
    stretch->size = 0;
    while (stretch->element < buffer->count && layout->blocks.count && !layout->opaque) {
        const TypeBlock *block = &layout->blocks.items[stretch->block];
        char *start = (char *)(buffer->base + (uintptr_t)(stretch->element * layout->extent + block->offset));
        if (!stretch->size) stretch->start = start;
        if (start != stretch->start + stretch->size) break;
        int64_t elements = layout->blocks.count == 1 && block->size == layout->extent ? buffer->count : 1;
        stretch->size += (size_t)(block->size * elements);
        stretch->block = (stretch->block + 1) % layout->blocks.count;
        if (!stretch->block) stretch->element += elements;
    }
    return stretch->size > 0;
}

static const char *role(const Buffer *buffer) { return buffer->written ? "receive" : "send"; }

void report_memory(const Call *call, const Buffer *buffer, Finding *finding, const char *limit) {
    Signature signature = buffer_signature(buffer);
    finding->place = site_place(&call->site);
    finding_say(finding->detail, "on rank %d it %s %s (%" PRId64 " bytes), %s", world_rank,
                buffer->written ? "receives" : "sends", signature_phrase(&signature).text, signature.bytes,
                limit);
    probe_fatal(finding);
}

static void check_on_host(const Call *call, const Buffer *buffer, const char *start, Finding *finding) {
    if (relate_if_on_device(start, finding)) {
        explain_device_pointer(call, start, finding);
        report_memory(call, buffer, finding, "but the buffer is on the GPU");
    }
    unsigned char resident = 0;
    uintptr_t page = (uintptr_t)getpagesize();
    if (mincore((void *)((uintptr_t)start / page * page), 1, &resident) == 0) return;
    if ((uintptr_t)start >= page) report_unmapped_buffer();
    relate_failed_allocation(finding);
    finding->kind = KIND_INVALID_POINTER;
    finding_say(finding->message, "the %s buffer of %s is a null pointer", role(buffer), call->name);
    finding_say(finding->idea,
                "MPI does not allocate buffers. Each rank has its own memory, and needs its own "
                "buffer wherever the call reads or writes one on that rank.");
    report_memory(call, buffer, finding, "but there is no memory");
}

static void check_room(const Call *call, const Buffer *buffer, const BufferStretch *stretch,
                       Finding *finding) {
    size_t valid = host_bytes_valid(stretch->start, stretch->size, finding);
    if (valid == stretch->size) return;
    if (finding->kind == KIND_INVALID_POINTER) {
        finding_say(finding->message, "the %s buffer of %s no longer exists", role(buffer), call->name);
        finding_say(finding->idea, "A pointer is invalid once its block is freed or its variable has ended.");
        report_memory(call, buffer, finding, "but the memory is gone");
    }
    report_overrun(call, buffer, finding, valid ? stretch->start + valid : NULL);
}

void report_overrun(const Call *call, const Buffer *buffer, Finding *finding, const char *end_of_room) {
    finding_say(finding->message, "%s %s past the end of its %s buffer", call->name,
                buffer->written ? "may write" : "reads", role(buffer));
    finding_say(finding->idea,
                "MPI cannot see how large a buffer is: it trusts the count, which is in elements "
                "of the datatype. In a gather, scatter or all-to-all, the count is for each rank.");
    const TypeLayout *layout = buffer->layout;
    if (layout->extent > layout->size && buffer->count > 1)
        finding_say(
            finding->idea,
            "Each item starts one extent after the one before it. This datatype holds %" PRId64
            " bytes, but its extent, from its first byte to past its last, is %" PRId64
            ", so that is where the second item starts. MPI_Type_create_resized gives a type another extent.",
            layout->size, layout->extent);
    char limit[FINDING_TEXT];
    finding_say(limit, "but from where that starts, only %td bytes are left",
                (ptrdiff_t)((uintptr_t)end_of_room - buffer->base));
    report_memory(call, buffer, finding, end_of_room ? limit : "but part of that lies outside the buffer");
}

bool check_memory(Call *call, const Buffer *buffer) {
    if (buffer->base == (uintptr_t)MPI_IN_PLACE && buffer_bytes(buffer))
        return call_refuse(
            call, MPI_ERR_BUFFER,
            "MPI_IN_PLACE stands only for the send buffer of a rank that also receives the result of a "
            "collective, or for the root's receive buffer in a scatter.",
            "cannot take MPI_IN_PLACE as its %s buffer on this rank", role(buffer));
    if (buffer->device_allocation) {
        use_device_buffer(call, buffer);
        return true;
    }
    Finding finding = {0};
    bool first = true, permitted = true;
    for (BufferStretch stretch = {0}; buffer_next(buffer, &stretch); first = false) {
        if (first && !buffer->base && (uintptr_t)stretch.start < (uintptr_t)getpagesize() &&
            program_takes_error(call, MPI_ERR_BUFFER))
            return false;
        if (first) check_on_host(call, buffer, stretch.start, &finding);
        check_room(call, buffer, &stretch, &finding);
        unwritten_release(stretch.start, stretch.size);
        if (permitted && loans_exist())
            permitted = loan_permits(&(LoanTerms){stretch.start, stretch.size, buffer->written, BORROWER_MPI,
                                                  call->name, call->site});
    }
    return true;
}

/* Walks both in step, which finds every overlap where the stretches ascend, and never a false one. */
void check_apart(const Call *call, const Buffer *a, const Buffer *b) {
    BufferStretch x = {0}, y = {0};
    for (bool more = buffer_next(a, &x) && buffer_next(b, &y); more;) {
        if (x.start + x.size <= y.start) {
            more = buffer_next(a, &x);
        } else if (y.start + y.size <= x.start) {
            more = buffer_next(b, &y);
        } else {
            Finding finding =
                call_finding(call, KIND_BUFFER_IN_USE,
                             "MPI may read and write in any order, so memory that a call writes "
                             "must not appear in that call a second time.");
            if (!a->written && strstr(call->name, "endrecv"))
                finding_say(finding.idea, "MPI may read and write in any order, so the two buffers must be "
                                          "apart. MPI_Sendrecv_replace is the call that uses one.");
            else if (!a->written)
                finding_say(finding.idea,
                            "MPI may read and write in any order, so the two buffers must be apart. To have "
                            "the result replace a rank's own data, give MPI_IN_PLACE for the send buffer, or "
                            "in a scatter for the root's receive buffer.");
            finding_say(finding.message,
                        a->written ? "%s receives from two ranks into the same memory"
                                   : "the send and receive buffers of %s overlap",
                        call->name);
            probe_fatal(&finding);
        }
    }
}

/* Copies between the buffer and `size` packed bytes, in the direction that the buffer is used. */
static void transfer(const Buffer *buffer, char *packed, int64_t size) {
    const TypeLayout *layout = buffer->layout;
    void *base = (void *)buffer->base;
    if (layout->opaque && buffer->written) REAL(Sendrecv_c)
    (packed, size, MPI_PACKED, 0, 0, base, buffer->count, layout->handle, 0, 0, MPI_COMM_SELF,
     MPI_STATUS_IGNORE);
    else if (layout->opaque) REAL(Sendrecv_c)(base, buffer->count, layout->handle, 0, 0, packed, size,
                                              MPI_PACKED, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    size_t left = (size_t)size;
    for (BufferStretch stretch = {0}; left && buffer_next(buffer, &stretch);) {
        size_t part = stretch.size < left ? stretch.size : left;
        unchecked_copy(buffer->written ? stretch.start : packed, buffer->written ? packed : stretch.start,
                       part);
        packed += part;
        left -= part;
    }
}

/* Where the first `size` bytes lie, if they are adjacent. */
static char *adjacent_bytes(const Buffer *buffer, int64_t size) {
    BufferStretch stretch = {0};
    return buffer_next(buffer, &stretch) && stretch.size >= (size_t)size ? stretch.start : NULL;
}

void buffer_pack(const Buffer *buffer, Payload *payload) {
    int64_t size = buffer_bytes(buffer);
    char *direct = adjacent_bytes(buffer, size), *packed = direct ? NULL : allocate((size_t)size, 1);
    if (packed) transfer(buffer, packed, size);
    payload_write(payload, direct ? direct : packed, size);
    free(packed);
}

void buffer_unpack(const Buffer *buffer, const Payload *payload) {
    int64_t size = payload->size < buffer_bytes(buffer) ? payload->size : buffer_bytes(buffer);
    char *direct = adjacent_bytes(buffer, size), *packed = direct ? NULL : allocate((size_t)size, 1);
    payload_read(payload, 0, direct ? direct : packed, size);
    if (packed) transfer(buffer, packed, size);
    free(packed);
}
