/* Checks both sides of a copy or fill, queues it, and waits exactly when CUDA would. */
#include "rank/sim/runtime/transfers.h"

#include "base/phrase.h"
#include "rank/host/costs.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/wording.h"
#include "rank/sim/runtime/arguments.h"
#include "rank/sim/time/caches.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Side side;
    bool writes;
    PointerInfo memory;
    size_t extent; /* from its first byte to past its last */
    RegionSpan span;
} End;

typedef struct {
    Work work;
    Transfer transfer;
    End to, from;
    void *staged; /* a copy of the source, or NULL */
} TransferWork;

static const char *role(const End *end) { return end->writes ? "destination" : "source"; }
static bool on_device(const End *end) { return end->memory.kind == MEMORY_DEVICE; }

static cudaError_t refuse_overrun(const End *end, size_t room, Finding *finding) {
    finding_say(finding->message, "%s %s past the end of its %s", runtime_call(),
                end->writes ? "writes" : "reads", role(end));
    finding_say(finding->detail, "it needs %s there, and has %s", counted(end->extent, "byte").text,
                counted(room, "byte").text);
    finding_say(finding->idea,
                "A copy's size is in bytes, and must fit on both sides, counted from the pointers given.");
    return refuse_with(cudaErrorInvalidValue, finding);
}

static size_t room_in_allocation(const End *end) {
    size_t offset = (uintptr_t)end->side.pointer - end->memory.allocation.start;
    return offset < end->memory.allocation.size ? end->memory.allocation.size - offset : 0;
}

static RegionSpan span_of(const End *end) {
    Region *region = memory_find((uintptr_t)end->side.pointer, current_device());
    return (RegionSpan){region, (uint32_t)((uintptr_t)end->side.pointer - region->address)};
}

static cudaError_t locate_on_device(End *end) {
    size_t room = room_in_allocation(end);
    if (end->memory.is_live && room >= end->extent) {
        end->span = span_of(end);
        return cudaSuccess;
    }
    bool freed = room && !end->memory.is_live;
    Finding finding =
        refusal(freed ? KIND_INVALID_POINTER : KIND_OUT_OF_BOUNDS, "its %s was freed", role(end));
    relate_allocation(&finding, end->memory.allocation);
    return freed ? refuse_with(cudaErrorInvalidValue, &finding) : refuse_overrun(end, room, &finding);
}

static cudaError_t locate_on_host(End *end) {
    const void *pointer = end->side.pointer;
    Finding finding = {0};
    size_t room = host_bytes_valid(pointer, end->extent, &finding);
    if (room < end->extent) {
        Finding told = refusal(
            finding.kind, pointer ? "its %s is not valid memory" : "its %s is a null pointer", role(end));
        finding_copy_notes(&told, &finding);
        return finding.kind == KIND_OUT_OF_BOUNDS ? refuse_overrun(end, room, &told)
                                                  : refuse_with(cudaErrorInvalidValue, &told);
    }
    if (end->memory.is_live && room_in_allocation(end) >= end->extent) end->span = span_of(end);
    return cudaSuccess;
}

/* Pinned and managed memory pass for either side. */
static cudaError_t check_direction(const End *end, const Transfer *transfer) {
    static const char *const names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    enum cudaMemcpyKind kind = transfer->kind;
    if (kind == cudaMemcpyDefault || !end->side.pointer) return cudaSuccess;
    bool expected = kind == cudaMemcpyDeviceToDevice ||
                    kind == (end->writes ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
    if (expected == on_device(end) || (expected && end->memory.is_live)) return cudaSuccess;
    Finding finding = refusal(KIND_CUDA_ERROR, "its %s is %s memory, but %s needs %s memory there", role(end),
                              expected ? "host" : "device", transfer->fills ? "it" : names[kind],
                              expected ? "device" : "host");
    if (!transfer->fills)
        finding_say(finding.idea, "A copy takes its destination first, then its source, and its direction "
                                  "must say where each one is.");
    return refuse_with(cudaErrorInvalidValue, &finding);
}

static cudaError_t locate(End *end, const Transfer *transfer) {
    if (transfer->more_rows && end->side.pitch < transfer->width)
        return refuse(cudaErrorInvalidPitchValue, "rows of %zu bytes do not fit its %s's pitch of %zu",
                      transfer->width, role(end), end->side.pitch);
    end->extent = transfer->more_layers * end->side.layer_pitch + transfer->more_rows * end->side.pitch +
                  transfer->width;
    return on_device(end) ? locate_on_device(end) : locate_on_host(end);
}

static uint8_t *bytes_at(const End *end, size_t offset) {
    return (end->span.region ? end->span.region->bytes + end->span.offset : (uint8_t *)end->side.pointer) +
           offset;
}

static size_t row_count(const Transfer *transfer) {
    return (transfer->more_rows + 1) * (transfer->more_layers + 1);
}

static size_t row_offset(const Transfer *transfer, const End *end, size_t row) {
    size_t rows = transfer->more_rows + 1;
    return row / rows * end->side.layer_pitch + row % rows * end->side.pitch;
}

/* The GPU has the use of pinned memory until the host waits. Of pageable memory it has the use only during
 * the call. */
static void claim(const TransferWork *item, const End *end, bool outlasts_call) {
    refuse_freed(&item->work, end->span.region);
    const Transfer *transfer = &item->transfer;
    for (size_t row = 0; row < row_count(transfer) && !on_device(end); row++) {
        LoanTerms terms = {bytes_at(end, row_offset(transfer, end, row)),
                           transfer->width,
                           end->writes,
                           BORROWER_GPU,
                           item->work.name,
                           item->work.site};
        if (outlasts_call)
            stream_lend(item->work.ticket, &terms);
        else
            loan_permits(&terms);
    }
}

/* As on a GPU, pageable memory may be changed once the call returns, even if the copy has yet to run. */
static void stage_source(TransferWork *item) {
    item->staged = allocate(item->from.extent, 1);
    unchecked_copy(item->staged, item->from.side.pointer, item->from.extent);
    item->from.side.pointer = item->staged;
}

static void fill(uint8_t *bytes, const Transfer *transfer, size_t size) {
    uint8_t pattern[4096];
    unsigned period = transfer->value_bytes ? transfer->value_bytes : 1;
    for (size_t i = 0; i < size && i < sizeof pattern; i++)
        pattern[i] = (uint8_t)((uint32_t)transfer->value >> 8 * (i & (period - 1)));
    for (size_t done = 0; done < size; done += sizeof pattern)
        unchecked_copy(bytes + done, pattern, size - done < sizeof pattern ? size - done : sizeof pattern);
}

static CopyEnd copy_end(const End *end, size_t offset) {
    return (CopyEnd){{end->span.region, end->span.offset + (uint32_t)offset}, bytes_at(end, offset)};
}

static bool on_host(const End *end) { return !end->span.region || end->span.region->kind == MEMORY_PINNED; }

/* Without peer access, the bytes go by way of the host. */
static double peer_rate(const Region *to, const Region *from) {
    bool is_direct = to->device == EVERY_DEVICE || from->device == EVERY_DEVICE || to->is_exported ||
                     from->is_exported || reachable_devices(to->device) >> from->device & 1 ||
                     reachable_devices(from->device) >> to->device & 1;
    return is_direct ? time_model()->cluster.nvlink_gb_per_s : card_figures()->pinned_upload_gb_per_s;
}

static void add_time(TransferWork *item) {
    const CardFigures *card = card_figures();
    const End *to = &item->to, *from = &item->from;
    Work *work = &item->work;
    bool fills = item->transfer.fills, uploads = !fills && on_host(from), downloads = on_host(to);
    bool is_pageable = !to->span.region || (!fills && !from->span.region);
    bool is_peer =
        !fills && on_device(to) && on_device(from) && to->span.region->device != from->span.region->device;
    double bytes = (double)(row_count(&item->transfer) * item->transfer.width);
    double rate = downloads
                      ? (is_pageable ? card->pageable_download_gb_per_s : card->pinned_download_gb_per_s)
                  : uploads ? (is_pageable ? card->pageable_upload_gb_per_s : card->pinned_upload_gb_per_s)
                  : is_peer ? peer_rate(to->span.region, from->span.region)
                            : card->memory_gb_per_s / (fills ? 1 : 2);
    work->kind = SPAN_COPY;
    work->engine = downloads ? ENGINE_DOWNLOAD : uploads || is_peer ? ENGINE_UPLOAD : ENGINE_COMPUTE;
    work->share = 1;
    if (time_is_modelled()) work->end += from_microseconds(card->copy_us) + time_to_move(bytes, rate);
    if (!downloads) caches_fill(to->span.region, to->span.offset, to->extent);
}

static bool advance_transfer(Work *work) {
    TransferWork *item = (TransferWork *)work;
    const Transfer *transfer = &item->transfer;
    const End *to = &item->to, *from = &item->from;
    size_t rows = row_count(transfer), width = transfer->width;
    refuse_freed(work, to->span.region);
    refuse_freed(work, from->span.region);
    for (size_t row = 0; row < rows; row++) {
        size_t to_offset = row_offset(transfer, to, row), from_offset = row_offset(transfer, from, row);
        CopyEnd target = copy_end(to, to_offset),
                source = transfer->fills ? (CopyEnd){0} : copy_end(from, from_offset);
        checks_copy(work, target, source, (uint32_t)width);
        if (transfer->fills)
            fill(bytes_at(to, to_offset), transfer, width);
        else
            unchecked_copy(bytes_at(to, to_offset), bytes_at(from, from_offset), width);
        checks_copied(work, target, source, (uint32_t)width);
    }
    add_time(item);
    free(item->staged);
    return true;
}

/* Even the calls without Async return at once when they stay on the device; even those with it wait for a
 * copy into pageable memory. */
static bool host_waits(const Transfer *transfer, const End *to, const End *from) {
    if (transfer->asynchronous) return !to->span.region;
    return !on_device(to) || (!transfer->fills && !on_device(from));
}

/* A call without Async takes its turn in the default stream of each device whose memory it touches. */
static void join_owners(Stream *stream, const End *to, const End *from) {
    const End *const ends[] = {to, from};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const Region *region = ends[i]->span.region;
        if (!region || region->device == EVERY_DEVICE || region->device == stream->device) continue;
        Stream *owner = stream_named(NULL, region->device);
        scheduler_enqueue_wait(owner, &stream->clock);
        stream_wait(stream, &owner->clock);
    }
}

static void count_copy(const End *to, const End *from, size_t bytes, const Site *site) {
    bool to_host = on_host(to), from_host = on_host(from);
    if (to_host && from_host) return;
    if (to_host || from_host) costs_charge(site, COUNT_COPIES, 1);
    costs_charge(site,
                 to_host     ? COUNT_BYTES_TO_HOST
                 : from_host ? COUNT_BYTES_TO_DEVICE
                             : COUNT_BYTES_ON_DEVICE,
                 bytes);
}

/* 0x7f7f7f7f and its kind are written by those who know that one byte is repeated. */
static void warn_of_wide_fill(int value) {
    if ((value >= INT8_MIN && value <= UINT8_MAX) || (uint32_t)value == (uint8_t)value * 0x01010101U) return;
    Finding warning = {.place = site_caller()};
    finding_say(warning.message, "%s is given a value that is not a byte", runtime_call());
    finding_say(warning.detail, "of %d it uses only the lowest byte, %d", value, (uint8_t)value);
    finding_say(warning.idea, "It sets every byte, and not every element. So it can fill numbers with 0, but "
                              "any other value needs a kernel or a copy.");
    probe_warn(&warning);
}

typedef struct {
    GpuTask task;
    TransferWork item;
    bool in_graph; /* which never waits, and so has the use even of pageable memory until the host does */
} TransferTask;

static void enqueue_transfer(const GpuTask *task, Stream *stream) {
    const TransferTask *described = (const TransferTask *)task;
    TransferWork *item = allocate(1, sizeof *item);
    *item = described->item;
    const Transfer *transfer = &item->transfer;
    const End *to = &item->to, *from = &item->from;
    bool in_graph = described->in_graph, waits = !in_graph && host_waits(transfer, to, from),
         may_be_held_back = !scheduler_has_finished(NULL);
    if (!transfer->asynchronous) join_owners(stream, to, from);
    scheduler_enqueue(stream, &item->work);
    if (!transfer->fills) {
        claim(item, from, in_graph || (!waits && from->span.region));
        count_copy(to, from, row_count(transfer) * transfer->width, &item->work.site);
        if (may_be_held_back && !waits && !in_graph && !from->span.region) stage_source(item);
    }
    claim(item, to, in_graph || (!waits && to->span.region));
    if (!transfer->asynchronous) join_owners(stream, to, from);
}

cudaError_t make_transfer_task(Transfer transfer, GpuTask **task) {
    End to = {.side = transfer.to, .writes = true, .memory = pointer_info(transfer.to.pointer)};
    End from = {.side = transfer.from, .memory = pointer_info(transfer.from.pointer)};
    *task = NULL;
    if (transfer.kind > cudaMemcpyDefault)
        return refuse(cudaErrorInvalidMemcpyDirection, "%d is not a direction", (int)transfer.kind);
    if (!transfer.width || transfer.more_rows == SIZE_MAX || transfer.more_layers == SIZE_MAX)
        return cudaSuccess;
    if (transfer.fills && !transfer.value_bytes) warn_of_wide_fill(transfer.value);
    TRY(check_direction(&to, &transfer));
    if (!transfer.fills) TRY(check_direction(&from, &transfer));
    TRY(locate(&to, &transfer));
    if (!transfer.fills) TRY(locate(&from, &transfer));
    TransferTask *described = allocate(1, sizeof *described);
    *described =
        (TransferTask){{sizeof *described, transfer.fills ? cudaGraphNodeTypeMemset : cudaGraphNodeTypeMemcpy,
                        enqueue_transfer},
                       {{.name = runtime_call(), .site = site_here(), .advance = advance_transfer},
                        transfer,
                        to,
                        from,
                        NULL},
                       true};
    *task = &described->task;
    return cudaSuccess;
}

cudaError_t run_transfer(Transfer transfer) {
    Stream *stream = NULL;
    GpuTask *task = NULL;
    TRY(find_stream(transfer.stream, &stream));
    if (!transfer.asynchronous) TRY(refuse_during_capture(stream));
    TRY(make_transfer_task(transfer, &task));
    if (!task) return cudaSuccess;
    TransferTask *described = (TransferTask *)task;
    const TransferWork *item = &described->item;
    described->in_graph = stream->capture != NULL;
    cudaError_t error = submit(stream, task);
    if (!error && !described->in_graph && host_waits(&transfer, &item->to, &item->from))
        wait_for_stream(stream);
    /* The driver's own buffer is small, so even an Async call takes nearly as long as a pageable upload. */
    else if (!error && !described->in_graph && !transfer.fills && !item->from.span.region &&
             time_is_modelled())
        model_spend(time_to_move((double)(row_count(&transfer) * transfer.width),
                                 card_figures()->pageable_upload_gb_per_s));
    if (!error && !transfer.asynchronous && !transfer.fills && on_device(&item->to) &&
        item->from.memory.kind == MEMORY_PAGEABLE)
        note_pageable_upload(item->to.span.region, &item->work.site);
    free(task);
    return error;
}
