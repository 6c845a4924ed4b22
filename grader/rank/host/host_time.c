#include "rank/host/host_time.h"

#include "rank/host/model_clock.h"
#include "rank/host/probe.h"
#include "rank/host/site.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static int file = -1;
static atomic_int pauses;
static Site samples[MOST_SAMPLES];
static atomic_int sample_count;

/* If this fails the rank is left to the limit on all of its CPU time. */
static void publish(char on_host) {
    if (file >= 0 && pwrite(file, &on_host, 1, probe_rank()) != 1) file = -1;
}

void host_time_pause(void) {
    kit_enter();
    if (pauses++ == 0) publish(0);
}

void host_time_resume(void) {
    if (--pauses == 0) publish(1);
    kit_leave();
}

static void take_sample(int signal) {
    (void)signal;
    int index = sample_count;
    if (index == MOST_SAMPLES) return;
    samples[index] = site_unwound();
    sample_count = index + 1;
}

/* Early, since the program's own constructors are host code too. */
__attribute__((constructor(101))) static void start_host_time(void) {
    if (!probe_run_folder()) return;
    char *path = format_text("%s/" HOST_TIME_FILE, probe_run_folder());
    file = open(path, O_WRONLY | O_CLOEXEC);
    free(path);
    if (file < 0) return;
    sigaction(SAMPLE_SIGNAL, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART}, NULL);
    publish(1);
}

static int depth_of(const Site *site) {
    int depth = 0;
    while (depth < SITE_DEPTH && site->returns[depth]) depth++;
    return depth;
}

/* How many of the outermost calls are the same in all samples, each of which keeps one more frame. */
static int common_callers(void) {
    for (int common = 0;; common++) {
        int first = depth_of(&samples[0]) - 1 - common;
        for (int i = 0; i < sample_count; i++) {
            int at = depth_of(&samples[i]) - 1 - common;
            if (at <= 0 || samples[i].returns[at] != samples[0].returns[first]) return common;
        }
    }
}

/* The loop is in the innermost function that every sample is inside. */
void report_sampled_loop(void) {
    Place first = {0}, last = {0};
    int common = sample_count ? common_callers() : 0;
    for (int i = 0; i < sample_count; i++) {
        Site outer = {0};
        int depth = depth_of(&samples[i]);
        for (int at = depth - 1 - common, to = 0; at >= 0 && at < depth; at++)
            outer.returns[to++] = samples[i].returns[at];
        Place place = site_place(&outer);
        if (!place.file || (first.file && place.file != first.file)) continue;
        if (!first.file || place.line < first.line) first = place;
        if (place.line > last.line) last = place;
    }
    if (first.file)
        probe_event((RankEvent){.kind = EVENT_LOOP, .loop = {{first.file, first.line, 0}, last.line}});
}
