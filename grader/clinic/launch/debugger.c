#include "clinic/launch/debugger.h"

#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

void require_debugger(void) {
    if (!find_program("gdb")) fail("debugging needs gdb. Install it, as with: sudo apt install gdb");
}

void debug_launch(RankLaunch launch, int rank, const Finding *finding, const Words *functions) {
    if (rank >= launch.ranks) fail("there is no rank %d: this runs on ranks 0 to %d", rank, launch.ranks - 1);
    bool is_endless = finding && finding->kind == KIND_TIMEOUT;
    bool stops_itself = finding && finding->place.line > 0 &&
                        (finding->rank == rank || finding->kind == KIND_DEADLOCK ||
                         finding->kind == KIND_COLLECTIVE_MISMATCH);
    Words orders = {0};
    WORDS_ADD(&orders, "set startup-with-shell off", "set disable-randomization off",
              "set print thread-events off", "set confirm off", "set pagination off",
              "handle SIGVTALRM stop print nopass",
              format_text("handle SIG%d nostop noprint pass", YIELD_SIGNAL), "break clinic_stop_here");
    for (size_t i = 0; i < functions->count && !stops_itself; i++)
        WORDS_ADD(&orders, format_text("break %s", functions->items[i]));
    if (launch.input && rank == 0)
        WORDS_ADD(&orders, format_text("set environment " DEBUGGED_INPUT_VARIABLE "=%s", launch.input));
    WORDS_ADD(&orders, "run", "up *(int *)&clinic_frames_to_student");

    WORDS_ADD(&launch.debugger, find_program("gdb"), "--quiet");
    for (size_t i = 0; i < orders.count; i++) WORDS_ADD(&launch.debugger, "-ex", orders.items[i]);
    WORDS_ADD(&launch.debugger, "--args");
    launch.attached = true;
    launch.settings.inspection = (Inspection){.rank = rank, .under_debugger = true, .is_endless = is_endless};
    printf("\nStarting gdb on rank %d. It stops %s. Try: print VARIABLE, info locals, %s, quit\n\n", rank,
           stops_itself ? "at that line" : "where your code begins", stops_itself ? "up" : "next, continue");
    fflush(stdout);
    launch_program(&launch);
}
