#include "rank/host/debugger.h"

#include "base/map.h"
#include "rank/host/probe.h"
#include "rank/host/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unwind.h>

enum { ENDLESS_AFTER_SECONDS = 3 };

int clinic_frames_to_student;
static Map kernel_stubs;

__attribute__((noinline)) void clinic_stop_here(void) { __asm__ volatile("" ::: "memory"); }

static bool is_debugged(void) {
    return probe_settings()->inspection.under_debugger && probe_settings()->inspection.rank == probe_rank();
}

void debugger_skip_function(const void *function) {
    if (is_debugged()) map_slot(&kernel_stubs, (uintptr_t)function)->number = true;
}

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *frames) {
    void *address = (void *)_Unwind_GetIP(context);
    Site site = site_of(&address, 1);
    ++*(int *)frames;
    if (map_get(&kernel_stubs, _Unwind_GetRegionStart(context)).number ||
        file_owner(site_place(&site).file) != OWNER_STUDENT)
        return _URC_NO_REASON;
    clinic_frames_to_student = *(int *)frames;
    return _URC_END_OF_STACK;
}

void debugger_stop(void) {
    if (!is_debugged()) return;
    int frames = clinic_frames_to_student = 0;
    _Unwind_Backtrace(count_frame, &frames);
    clinic_stop_here();
    clinic_frames_to_student = 0; /* which also keeps this frame on the stack */
}

/* gdb stops at the timer's signal. */
__attribute__((constructor)) static void interrupt_endless_loop(void) {
    if (is_debugged() && probe_settings()->inspection.is_endless)
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = ENDLESS_AFTER_SECONDS}, NULL);
}

__attribute__((constructor)) static void take_input(void) {
    const char *path = getenv(DEBUGGED_INPUT_VARIABLE);
    if (path && !freopen(path, "r", stdin)) perror(path);
}
