/* What the parts of the interpreter share. Each function takes a path that stands at its instruction. */
#ifndef CLINIC_RANK_SIM_MACHINE_EXECUTE_H
#define CLINIC_RANK_SIM_MACHINE_EXECUTE_H

#include "rank/sim/machine/hooks.h"

/* In steps, where an instruction with a loop over the whole warp costs 1. */
enum { COST_OF_LANES = 16, COST_OF_ACCESS = 10, COST_OF_MEETING = 20, COST_OF_SWITCH = 50 };

static inline void launch_made_progress(Launch *launch) {
    uint64_t stalled = launch->steps + launch->stall_steps;
    launch->last_laps.at = NULL;
    launch->deadline = stalled < launch->most_steps ? stalled : launch->most_steps;
}

static inline void launch_keep_pace(Launch *launch) {
    if (launch->steps < launch->next_report) return;
    launch->next_report = launch->steps + STEPS_PER_REPORT;
    if (launch->report_pace && !launch->report_pace(launch)) launch->deadline = launch->most_steps = 0;
}

static inline bool warp_has_yielded(const Warp *warp) {
    for (uint32_t i = 0; i < warp->path_count; i++)
        if (warp->paths[i].state == PATH_YIELDED) return true;
    return false;
}

/* paths.c */
Path *path_split(Path *path, Mask lanes); /* returns the path that `lanes` are then on */
void path_exit(Path *path, Mask lanes);
Path *warp_choose(Warp *warp, const Instruction **meet);
void fault_lanes(Path *path, Fault fault); /* ends the lanes at fault */
void fault_launch(Fault fault);            /* ends the launch */

/* warp.c: runs until every path has ended, waits or has yielded. */
void warp_run(Warp *warp);
void frame_prime(Warp *warp, Frame *frame); /* computes a kernel's invariant values */

/* access.c */
void execute_access(Path *path, Mask lanes);
/* Fills in an access, if all its lanes are rightly inside one region. */
bool locate_access(const Path *path, Mask lanes, Access *access);

/* One lane's access on behalf of a built-in function. False if the lane faulted. */
bool access_for_lane(Path *path, unsigned lane, Op op, uint64_t address, uint32_t size, uint64_t *value);

/* transfer.c: moves the data of an access whose addresses are good. */
void transfer(const Access *access);
void transfer_value(const Access *access, uint64_t *value);
void load_parameter(const Path *path, Mask lanes);

/* frames.c */
Frame *frame_begin(Warp *warp, Function *function, Frame *parent, Mask lanes);
Frame *frame_leave(Frame *frame, Mask lanes); /* returns the parent */
void execute_call(Path *path);
void execute_return(Path *path);

/* builtins.c: `parameters` are addresses in the caller's frame, the result's first. */
void execute_builtin(Path *path, const Function *callee, const uint64_t *parameters);

/* meetings.c */
void execute_warp_sync(Path *path);
bool warp_release(Warp *warp); /* whether any lanes could leave a warp sync */
void block_release(Block *block);

#endif
