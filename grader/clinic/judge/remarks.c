#include "clinic/judge/remarks.h"

#include "base/memory.h"
#include "base/phrase.h"

static const char *kind_of(const WarpAccess *access) { return access->stores ? "store" : "load"; }

const char *remark_on_sectors(const LineCosts *line) {
    const WarpAccess *worst = &line->global;
    const uint64_t *counts = line->counts.of;
    if (!worst->size) return remark_on_atomics(line);
    uint64_t requests = counts[worst->stores ? COUNT_STORE_REQUESTS : COUNT_LOAD_REQUESTS],
             sectors = counts[worst->stores ? COUNT_STORE_SECTORS : COUNT_LOAD_SECTORS];
    if (worst->cost > worst->least)
        return format_text("%s warp's %s touches %d sectors where %d would do",
                           sectors == requests * (uint64_t)worst->cost ? "each" : "at worst, a",
                           kind_of(worst), worst->cost, worst->least);
    return format_text("%s in %s, each as compact as it can be",
                       counted(counts_sum(&line->counts, SECTOR_COUNTERS), "sector").text,
                       counted(counts_sum(&line->counts, REQUEST_COUNTERS), "request").text);
}

const char *remark_on_requests(const LineCosts *line) {
    if (!line->global.size) return remark_on_atomics(line);
    return format_text("%s, in which a lane %ss %s",
                       counted(counts_sum(&line->counts, REQUEST_COUNTERS), "request").text,
                       kind_of(&line->global), counted((uint64_t)line->global.size, "byte").text);
}

const char *remark_on_banks(const LineCosts *line) {
    const WarpAccess *worst = &line->shared;
    if (!worst->size) return "";
    if (worst->cost > worst->least)
        return format_text("bank conflicts make a warp's %s take up to %d wavefronts where %d would do",
                           kind_of(worst), worst->cost, worst->least);
    return format_text("%s of shared memory, with no bank conflict",
                       counted(line->counts.of[COUNT_SHARED_WAVEFRONTS], "wavefront").text);
}

const char *remark_on_atomics(const LineCosts *line) {
    uint64_t global = line->counts.of[COUNT_GLOBAL_ATOMICS], shared = line->counts.of[COUNT_SHARED_ATOMICS];
    if (!global && !shared) return "";
    return format_text("%s in %s memory, and those on one address take turns",
                       counted(global ? global : shared, "atomic operation").text,
                       global ? "global" : "shared");
}

const char *remark_on_barriers(const LineCosts *line) {
    uint64_t waits = line->counts.of[COUNT_BARRIERS];
    return waits ? format_text("a warp waits here for the rest of its block %s", counted(waits, "time").text)
                 : "";
}

const char *remark_on_instructions(const LineCosts *line) {
    uint64_t instructions = line->counts.of[COUNT_INSTRUCTIONS];
    if (!instructions) return "";
    return format_text("%s, with %.0f of %d lanes active on average",
                       counted(instructions, "warp instruction").text,
                       (double)line->counts.of[COUNT_ACTIVE_LANES] / (double)instructions, WARP_LANES);
}

const char *remark_on_launches(const LineCosts *line) {
    uint64_t launches = line->counts.of[COUNT_LAUNCHES];
    if (!launches) return "";
    const char *shape =
        format_text("%s of %s, and a warp that runs %s", counted(line->blocks, "block").text,
                    counted(line->threads, "thread").text, counted(line->longest_warp, "instruction").text);
    return launches == 1
               ? format_text("the launch has %s", shape)
               : format_text("of %s launches, the longest has %s", with_commas(launches).text, shape);
}

const char *remark_on_copies(const LineCosts *line) {
    const uint64_t *counts = line->counts.of;
    uint64_t up = counts[COUNT_BYTES_TO_DEVICE], down = counts[COUNT_BYTES_TO_HOST];
    if (counts[COUNT_HOST_MEMORY_BYTES])
        return format_text("the kernel reaches across the bus for %s of host memory",
                           counted(counts[COUNT_HOST_MEMORY_BYTES], "byte").text);
    if (counts[COUNT_COPIES])
        return format_text("%s %s %s %s", with_commas(counts[COUNT_COPIES]).text,
                           counts[COUNT_COPIES] == 1 ? "copy takes" : "copies take",
                           counted(up + down, "byte").text,
                           !down ? "to the device"
                           : !up ? "to the host"
                                 : "across the bus");
    if (!counts[COUNT_BYTES_ON_DEVICE]) return "";
    return format_text("%s copied within the device", counted(counts[COUNT_BYTES_ON_DEVICE], "byte").text);
}

const char *remark_on_messages(const LineCosts *line) {
    uint64_t messages = line->counts.of[COUNT_MPI_MESSAGES];
    if (!messages) return "";
    return format_text("%s, of %s in all", counted(messages, "message").text,
                       counted(line->counts.of[COUNT_MPI_BYTES], "byte").text);
}
