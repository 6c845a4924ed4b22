#include "rank/queue/unwaited.h"

#include "rank/host/probe.h"

#include <stdatomic.h>

static struct {
    Ticket ticket;
    Site site;
} latest;

static atomic_bool clock_was_read, launched_since_clock;

void unwaited_note_kernel(Ticket ticket, const Site *site) {
    latest.ticket = ticket;
    latest.site = *site;
    launched_since_clock = clock_was_read;
}

void unwaited_note_overlap(void) { launched_since_clock = false; }

static bool is_unwaited(void) { return latest.ticket.tick && !clock_knows(host_clock(), latest.ticket); }

/* The first reading starts a stopwatch, so only a later one can stop it too soon. */
void unwaited_check_clock(void) {
    clock_was_read = true;
    if (!launched_since_clock) return;
    launched_since_clock = false;
    if (!is_unwaited()) return;
    Finding warning = {.place = site_caller()};
    finding_say(warning.message, "the clock is read while a kernel may still be running");
    finding_relate(&warning, site_place(&latest.site),
                   "it was launched here, and nothing has waited for it since");
    finding_say(warning.idea,
                "A launch returns at once. To time the kernel, wait for the GPU before you read the clock, "
                "or use CUDA's events. If you are timing something else while it runs, all is well.");
    probe_warn(&warning);
}

void unwaited_check_exit(void) {
    if (!is_unwaited()) return;
    Finding warning = {.place = site_place(&latest.site)};
    finding_say(warning.message, "the program ends without waiting for this kernel");
    finding_say(warning.idea, "A launch returns at once. On a real GPU the kernel may never run, and what it "
                              "prints is lost, unless the host waits for it.");
    probe_warn(&warning);
}
