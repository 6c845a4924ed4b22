/* cudaMemcpy from pageable memory returns once the bytes are in a buffer of the driver's, and they may not be
 * on the GPU yet. Work in the default stream waits for them, and a non-blocking stream does not. It seldom
 * goes wrong, so the simulator finishes the copy, and only warns. */
#include "rank/host/probe.h"
#include "rank/sim/runtime/runtime.h"

#include <string.h>

/* An earlier one is over by the time that the next has been staged. */
static struct {
    const Region *to;
    Site site;
} latest;

void note_pageable_upload(const Region *to, const Site *site) {
    latest.to = to;
    latest.site = *site;
}

void forget_uploads(void) { latest.to = NULL; }

static bool is_given_upload(const Region *parameters) {
    for (uint64_t at = 0, word = 0; at + sizeof word <= parameters->size; at += sizeof word) {
        memcpy(&word, parameters->bytes + at, sizeof word);
        if (region_holds(latest.to, word)) return true;
    }
    return false;
}

void warn_of_overtaken_upload(const Launch *launch) {
    if (!latest.to || !is_given_upload(&launch->parameters)) return;
    Finding warning = {.place = site_place(&latest.site)};
    finding_say(warning.message,
                "a kernel in a non-blocking stream may start before this upload has arrived");
    finding_relate(&warning, site_place(&launch->plan.site), "the kernel is launched here");
    finding_say(warning.idea, "cudaMemcpy from ordinary host memory may return while the bytes are still on "
                              "their way, and a non-blocking stream does not wait for the default one. Copy "
                              "in the kernel's own stream, or synchronize first.");
    probe_warn(&warning);
}
