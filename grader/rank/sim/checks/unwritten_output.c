#include "rank/sim/checks/unwritten_output.h"

#include "rank/host/probe.h"
#include "rank/host/unset.h"
#include "rank/host/unwritten.h"
#include "rank/sim/checks/history.h"
#include "rank/sim/checks/wording.h"

enum { WORD = 4 };

static Phrase name_range(const Region *region, size_t start, size_t end) {
    size_t size = region_history(region)->element_size;
    bool in_elements = size && start % size == 0 && end % size == 0;
    const char *unit = in_elements ? "element" : "byte";
    if (in_elements) start /= size, end /= size;
    if (end - start == 1) return phrase("%s %zu of %s", unit, start, name_region(region).text);
    return phrase("%ss %zu to %zu of %s", unit, start, end - 1, name_region(region).text);
}

/* Where the host reads the region itself, the run is found from what it holds now. */
static void find_run(const Unwritten *unwritten, size_t offset, size_t *start, size_t *end) {
    const uint32_t *words = unwritten->start;
    size_t first = offset / WORD, last = first;
    while (first > 0 && words[first - 1] == UNSET_MEMORY_WORD) first--;
    while ((last + 1) * WORD <= unwritten->size && words[last] == UNSET_MEMORY_WORD) last++;
    *start = first * WORD;
    *end = last > first ? last * WORD : unwritten->size;
}

static void describe(const Unwritten *unwritten, size_t offset, Finding *finding) {
    const Region *region = unwritten->array;
    const RegionHistory *history = region_history(region);
    const LaunchPlan *writer = &history->writer;
    size_t start = unwritten->offset, end = start + unwritten->size;
    if (!unwritten->copied_at.returns[0]) find_run(unwritten, offset, &start, &end);
    finding_say(finding->message,
                writer->kernel ? "the host uses output that no thread wrote"
                               : "the host uses %s that was never written",
                name_space(region));
    finding_say(finding->detail, "nothing wrote %s", name_range(region, start, end).text);
    if (writer->kernel)
        finding_relate(finding, site_place(&writer->site),
                       "this launch wrote other parts of it, with %s of %s",
                       counted(shape_size(writer->grid), "block").text,
                       counted(shape_size(writer->block), "thread").text);
    else
        relate_region(finding, region);
    if (unwritten->copied_at.returns[0])
        finding_relate(finding, site_place(&unwritten->copied_at), "it was copied to the host here");
    finding_say(
        finding->idea, "%s",
        writer->kernel
            ? "Every element of a result needs a thread that writes it. Integer division rounds down, so "
              "count the threads that the launch has, and check the kernel's guard and its index."
            : "New memory from CUDA is not zeroed: it holds whatever was there before, until a kernel, a "
              "copy or the host writes it.");
}

bool watch_unwritten_download(const Work *copy, RegionSpan from, const void *host, uint32_t size) {
    if (size < WORD) return false; /* too few bytes to tell from data */
    Unwritten unwritten = {host, size, from.region, from.offset, false, copy->site, describe};
    unwritten_watch(&unwritten);

    /* In a lab the driver may be the only one to read it. */
    const LaunchPlan *writer = &region_history(from.region)->writer;
    static uint64_t told_of;
    if (!probe_in_case() || told_of == copy->ticket.tick) return true;
    told_of = copy->ticket.tick;
    Finding clue = {.kind = KIND_UNINITIALIZED, .place = site_place(&copy->site)};
    describe(&unwritten, from.offset, &clue);
    clue.related_count--; /* the copy is its own place */
    if (writer->kernel) finding_say(clue.message, "the result has elements that no thread wrote");
    probe_report_as(EVENT_CLUE, &clue);
    return true;
}

void watch_fresh_host_region(const Region *region) {
    uint32_t size = region->size < MOST_FILLED_BYTES ? region->size : MOST_FILLED_BYTES;
    unwritten_watch(
        &(Unwritten){.start = region->bytes, .size = size, .array = region, .describe = describe});
}
