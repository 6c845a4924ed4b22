/* Undefined values, followed through registers and memory until one matters. Compilers compute freely with
 * such values and then throw the results away, so merely reading one is no finding. */
#ifndef CLINIC_RANK_SIM_CHECKS_UNDEFINED_H
#define CLINIC_RANK_SIM_CHECKS_UNDEFINED_H

#include "rank/sim/checks/origins.h"

typedef struct {
    Mask undefined;
    Mask computed;  /* of those, the lanes that are more than a copy */
    Origin *origin; /* NULL for a register that has been neither set nor used */
} Taint;

static inline bool is_traced(const Warp *warp) { return warp->traced & TRACE_UNDEFINED; }

/* undefined_registers.c */
Taint taint_of(const Path *path, Operand source, Mask lanes);
void taint_set(const Path *path, Operand result, Mask lanes, Taint taint);
void taint_report(const Path *path, Taint taint, const char *use);
void undefined_frame_begin(Warp *warp, Frame *frame);
void undefined_step(const Path *path, Mask lanes);
void undefined_meeting(const Meeting *meeting);

#endif
