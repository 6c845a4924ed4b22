/* Splitting, joining and ending a warp's paths. The path furthest behind runs first, which brings the lanes
 * of an if or a loop together again where it ends. */
#include "rank/sim/machine/execute.h"

/* What the other threads get after a fault, so that the finding can say how many shared it. */
enum { STEPS_AFTER_FAULT = 4000000 };

const Mask lane_bits[LANES] = {1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,
                               1U << 7,  1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13,
                               1U << 14, 1U << 15, 1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20,
                               1U << 21, 1U << 22, 1U << 23, 1U << 24, 1U << 25, 1U << 26, 1U << 27,
                               1U << 28, 1U << 29, 1U << 30, 1U << 31};

Path *path_split(Path *path, Mask lanes) {
    if (lanes == path->lanes) return path;
    Path *split = &path->warp->paths[path->warp->path_count++];
    *split = *path;
    split->lanes = lanes;
    path->lanes &= ~lanes;
    return split;
}

void path_exit(Path *path, Mask lanes) {
    path->lanes &= ~lanes;
    path->warp->alive &= ~lanes;
    for (Frame *frame = path->frame; frame && lanes;) frame = frame_leave(frame, lanes);
}

void fault_lanes(Path *path, Fault fault) {
    Launch *launch = path->warp->launch;
    fault.path = path;
    NOTIFY(fault, &fault);
    if (!launch->failed) launch->deadline = launch->most_steps = launch->steps + STEPS_AFTER_FAULT;
    launch->failed = true;
    path_exit(path, fault.lanes);
}

void fault_launch(Fault fault) {
    Launch *launch = fault.path->warp->launch;
    NOTIFY(fault, &fault);
    launch->failed = launch->halted = true;
}

static bool runs_before(const Path *a, const Path *b) {
    if (a->frame->depth != b->frame->depth) return a->frame->depth > b->frame->depth;
    return a->frame == b->frame && a->next < b->next;
}

Path *warp_choose(Warp *warp, const Instruction **meet) {
    Path *chosen = NULL;
    for (uint32_t i = 0; i < warp->path_count; i++) {
        Path *path = &warp->paths[i];
        while (!path->lanes && i < warp->path_count) *path = warp->paths[--warp->path_count];
        if (path->lanes && path->state == PATH_READY && (!chosen || runs_before(path, chosen))) chosen = path;
    }
    if (!chosen) return NULL;
    *meet = chosen->frame->function->code + chosen->frame->function->length;
    for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        if (path == chosen || path->state != PATH_READY || path->frame != chosen->frame) continue;
        if (path->next == chosen->next) {
            chosen->lanes |= path->lanes;
            path->lanes = 0;
        } else if (path->next < *meet) {
            *meet = path->next;
        }
    }
    return chosen;
}
