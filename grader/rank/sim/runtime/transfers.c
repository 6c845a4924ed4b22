/* Checks both sides of a copy or fill, moves the bytes, and waits exactly when CUDA would. */
#include "rank/sim/runtime/transfers.h"

#include "base/phrase.h"
#include "rank/host/costs.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/wording.h"

#include <string.h>

/* The modelled card, in milliseconds and bytes in a millisecond. */
static const double latency = 0.005, bus_rate = 12e6, memory_rate = 150e6;

typedef struct {
    Side side;
    bool writes;
    size_t extent; /* from its first byte to past its last */
    Span span;
} End;

static const char *role(const End *end) { return end->writes ? "destination" : "source"; }
static bool on_device(const End *end) { return in_device_window((uintptr_t)end->side.pointer); }

static cudaError_t refuse_overrun(const End *end, size_t room, Finding *finding) {
    finding_say(finding->message, "%s %s past the end of its %s", runtime_call(),
                end->writes ? "writes" : "reads", role(end));
    finding_say(finding->detail, "it needs %s there, and has %s", counted(end->extent, "byte").text,
                counted(room, "byte").text);
    finding_say(finding->idea,
                "A copy's size is in bytes, and must fit on both sides, counted from the pointers given.");
    return refuse_with(cudaErrorInvalidValue, finding);
}

static cudaError_t locate_on_device(End *end) {
    uint64_t address = (uintptr_t)end->side.pointer;
    Region *region = memory_find(address, current_device());
    size_t room = region && region_holds(region, address) ? region->size - (address - region->address) : 0;
    if (room && room >= end->extent && !region->freed) {
        end->span = (Span){region, (uint32_t)(address - region->address)};
        return cudaSuccess;
    }
    bool freed = room && region->freed;
    Finding finding =
        refusal(freed ? KIND_INVALID_POINTER : KIND_OUT_OF_BOUNDS, "its %s was freed", role(end));
    if (region) relate_region(&finding, region);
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
    Region *region = live_region(pointer);
    if (region && region_holds(region, (uintptr_t)pointer + end->extent - 1))
        end->span = (Span){region, (uint32_t)((uintptr_t)pointer - region->address)};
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
    if (expected == on_device(end) || (expected && live_region(end->side.pointer))) return cudaSuccess;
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

/* The GPU has the use of pinned memory until the host waits. Pageable memory is staged before the call
 * returns. */
static void claim(const End *end, size_t offset, size_t size, const Work *work, bool outlasts_call) {
    if (on_device(end)) return;
    LoanTerms terms = {bytes_at(end, offset), size, end->writes, BORROWER_GPU, work->name, work->site};
    if (outlasts_call && end->span.region)
        stream_lend(work->ticket, &terms);
    else
        loan_permits(&terms);
}

static void fill(uint8_t *bytes, int value, size_t size) {
    uint8_t pattern[4096];
    memset(pattern, value, size < sizeof pattern ? size : sizeof pattern);
    for (size_t done = 0; done < size; done += sizeof pattern)
        unchecked_copy(bytes + done, pattern, size - done < sizeof pattern ? size - done : sizeof pattern);
}

static void move_row(const Transfer *transfer, const End *to, const End *from, size_t row, const Work *work,
                     bool waits) {
    size_t rows = transfer->more_rows + 1, width = transfer->width;
    size_t to_offset = row / rows * to->side.layer_pitch + row % rows * to->side.pitch;
    size_t from_offset = row / rows * from->side.layer_pitch + row % rows * from->side.pitch;
    if (!transfer->fills) claim(from, from_offset, width, work, !waits);
    claim(to, to_offset, width, work, !waits);
    checks_copy(work, (Span){to->span.region, to->span.offset + (uint32_t)to_offset},
                (Span){from->span.region, from->span.offset + (uint32_t)from_offset}, (uint32_t)width);
    if (transfer->fills)
        fill(bytes_at(to, to_offset), transfer->value, width);
    else
        unchecked_copy(bytes_at(to, to_offset), bytes_at(from, from_offset), width);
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
        Event turn;
        stream_wait(owner, &(Event){.clock = stream->clock});
        stream_record(owner, &turn);
        stream_wait(stream, &turn);
    }
}

static bool on_host(const End *end) { return !end->span.region || end->span.region->home == HOME_PINNED; }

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

cudaError_t run_transfer(Transfer transfer) {
    Stream *stream = NULL;
    End to = {.side = transfer.to, .writes = true}, from = {.side = transfer.from};
    TRY(find_stream(transfer.stream, &stream));
    if (transfer.kind > cudaMemcpyDefault)
        return refuse(cudaErrorInvalidMemcpyDirection, "%d is not a direction", (int)transfer.kind);
    if (!transfer.width || transfer.more_rows == SIZE_MAX || transfer.more_layers == SIZE_MAX)
        return cudaSuccess;
    TRY(check_direction(&to, &transfer));
    if (!transfer.fills) TRY(check_direction(&from, &transfer));
    TRY(locate(&to, &transfer));
    if (!transfer.fills) TRY(locate(&from, &transfer));

    if (!transfer.asynchronous) join_owners(stream, &to, &from);
    Work work = begin_work(stream, runtime_call(), site_here());
    bool waits = host_waits(&transfer, &to, &from);
    size_t rows = (transfer.more_rows + 1) * (transfer.more_layers + 1);
    for (size_t row = 0; row < rows; row++) move_row(&transfer, &to, &from, row, &work, waits);
    if (!transfer.fills) count_copy(&to, &from, rows * transfer.width, &work.site);
    bool crosses_bus = !on_device(&to) || (!transfer.fills && !on_device(&from));
    stream->clock.milliseconds +=
        latency + (double)(rows * transfer.width) / (crosses_bus ? bus_rate : memory_rate);
    if (!transfer.asynchronous) join_owners(stream, &to, &from);
    if (waits) wait_for_stream(stream);
    return cudaSuccess;
}
