/* In a lab, kernels have a budget of steps, so that no verdict depends on the machine. Any other program has
 * its whole limit of CPU time. It is stopped just short of that, while the kernel can still say where it was.
 */
#include "rank/host/probe.h"
#include "rank/sim/runtime/runtime.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* A launch costs some steps, so that an endless series of empty ones ends too. */
enum { DEFAULT_STALL_STEPS = 200000000, DEFAULT_TOTAL_STEPS = 2000000000, LAUNCH_STEPS = 4000 };
static const double quiet_seconds = 1;

static uint64_t steps_spent;
static int progress_file = -1;
static bool shows_progress;

static void begin_case(void) { steps_spent = 0; }

__attribute__((constructor)) static void install(void) {
    probe_listen(PROBE_CASE_BEGIN, begin_case);
    if (!probe_run_folder()) return;
    char *path = format_text("%s/" PROGRESS_FILE, probe_run_folder());
    progress_file = open(path, O_WRONLY | O_CLOEXEC);
    free(path);
}

static double cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void show(Phrase line) {
    line.text[PROGRESS_BYTES - 1] = '\0';
    shows_progress = line.text[0] && progress_file >= 0;
    if (progress_file >= 0 &&
        pwrite(progress_file, line.text, PROGRESS_BYTES, (off_t)probe_rank() * PROGRESS_BYTES) < 0)
        progress_file = -1;
}

static bool report_pace(Launch *launch) {
    double now = launch->seconds_now = cpu_seconds();
    int seconds = probe_settings()->seconds;
    if (now > quiet_seconds)
        show(phrase("%.30s: block %s of %s, after %.0f of %d s", launch->work->name,
                    with_commas(launch->blocks_ended + 1).text,
                    with_commas(shape_size(launch->plan.grid)).text, now, seconds));
    return now < seconds;
}

static _Noreturn void report_endless_launches(const Work *launch) {
    probe_event((RankEvent){.kind = EVENT_BUDGET_SPENT});
    Finding finding = {.kind = KIND_TIMEOUT, .place = site_place(&launch->site)};
    finding_say(finding.message, "kernels are launched without end");
    finding_say(finding.detail, "%.80s was still being launched when the simulator's budget ran out",
                launch->name);
    finding_say(
        finding.idea,
        "The loop around this launch never finds its reason to stop, or the input is too large to simulate.");
    probe_fatal(&finding);
}

void pace_launch(Launch *launch) {
    const Settings *settings = probe_settings();
    uint64_t total = settings->seconds       ? INT64_MAX
                     : settings->total_steps ? (uint64_t)settings->total_steps
                                             : DEFAULT_TOTAL_STEPS;
    steps_spent += LAUNCH_STEPS;
    launch->stall_steps = settings->stall_steps ? (uint64_t)settings->stall_steps : DEFAULT_STALL_STEPS;
    launch->most_steps = total - steps_spent;
    launch->report_pace = settings->seconds && !settings->inspection.under_debugger ? report_pace : NULL;
    if (steps_spent >= total || (launch->report_pace && !report_pace(launch)))
        report_endless_launches(launch->work);
    launch->began_at = launch->seconds_now;
    /* Time must not run out inside a short kernel, which would take the blame from the loop around it. */
    launch->next_report = STEPS_PER_REPORT;
}

void pace_note_steps(uint64_t steps) {
    steps_spent += steps;
    probe_announce_steps(steps_spent);
}

void pace_launch_ended(void) {
    if (shows_progress) show((Phrase){0});
}
