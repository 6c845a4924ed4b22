/* On the simulator, an MPI operation is work in a stream of its own, which comes after what the host has
 * waited for and which the host waits for at its completion. So the race checker finds every missing wait on
 * either side. */
#include "rank/queue/device_buffers.h"

#include "rank/host/probe.h"
#include "rank/sim/runtime/runtime.h"

#include <stdlib.h>

typedef struct {
    RegionSpan span;
    uint32_t size;
    bool writes;
} UsedSpan;

struct DeviceUse {
    Work work;
    LIST(UsedSpan) spans;
};

static LIST(DeviceUse *) open_uses;

static RegionSpan span_at(uintptr_t address) {
    Region *region = memory_find(address, current_device());
    return (RegionSpan){region, (uint32_t)(address - region->address)};
}

char *device_mirror(const Allocation *allocation) {
    STREAMS_LOCKED;
    return (char *)span_at(allocation->start).region->bytes;
}

DeviceUse *device_use_begin(const char *call, const Site *site) {
    STREAMS_LOCKED;
    DeviceUse *use = allocate(1, sizeof *use);
    Stream *stream = stream_create(use, NO_DEVICE, false);
    use->work = (Work){.name = call, .site = *site, .is_mpi = true, .ticket = stream_enqueue(stream)};
    use->work.after = stream->clock;
    LIST_ADD(open_uses, use);
    return use;
}

void device_use_add(DeviceUse *use, uintptr_t address, size_t size, bool writes) {
    STREAMS_LOCKED;
    UsedSpan used = {span_at(address), (uint32_t)size, writes};
    checks_use(&use->work, used.span, used.size, writes);
    LIST_ADD(use->spans, used);
}

void device_use_end(DeviceUse *use) {
    STREAMS_LOCKED;
    for (const UsedSpan *used = use->spans.items; used < use->spans.items + use->spans.count; used++)
        if (used->writes) checks_filled(&use->work, used->span, used->size);
    host_wait(&use->work.after);
    stream_retire(use);
    for (size_t i = open_uses.count; i-- > 0;)
        if (open_uses.items[i] == use) open_uses.items[i] = open_uses.items[--open_uses.count];
    free(use->spans.items);
    free(use);
}

void device_window_sync(uintptr_t address, size_t size) {
    STREAMS_LOCKED;
    if (!span_at(address).region->freed) checks_filled(&(Work){0}, span_at(address), (uint32_t)size);
}

void refuse_free_under_mpi(const Region *region) {
    for (size_t i = 0; i < open_uses.count; i++)
        for (size_t j = 0; j < open_uses.items[i]->spans.count; j++) {
            const Work *work = &open_uses.items[i]->work;
            if (open_uses.items[i]->spans.items[j].span.region != region) continue;
            Finding finding = {.kind = KIND_BUFFER_IN_USE, .place = site_caller()};
            finding_say(finding.message, "device memory is given up while %s may still be using it",
                        work->name);
            finding_relate(&finding, site_place(&work->site), "%s started here", work->name);
            finding_say(finding.idea, "A nonblocking MPI call only starts the transfer. Its buffer must last "
                                      "until a wait or a successful test completes the request.");
            probe_fatal(&finding);
        }
}
