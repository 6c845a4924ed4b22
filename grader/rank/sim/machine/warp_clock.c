#include "rank/sim/machine/warp_clock.h"

#include "rank/host/model_clock.h"

#include <math.h>

/* A loop that does little but read the clock is hurried on: each lap then takes a part of all the laps
 * before, so it ends after few laps and little too late. One that also polls memory goes at a steady pace, so
 * that whoever it waits for gets a turn. */
enum { SHORT_LAP = 16, LAPS_BEFORE_HURRYING = 32, HURRY_PART = 128, POLLING_LAP_CYCLES = 4096 };
enum { LONGEST_SLEEP_NS = 1000000 };

static double cycles_of(const Warp *warp) {
    return (double)warp->instructions * CYCLES_OF_INSTRUCTION + warp->clock.waited + warp->clock.idled;
}

static double gigahertz(void) { return time_is_modelled() ? card_figures()->gigahertz : 1; }

uint64_t warp_clock_read(Warp *warp, uint64_t uncounted, bool in_nanoseconds) {
    static double latest;
    Launch *launch = warp->launch;
    WarpClock *clock = &warp->clock;
    launch->has_side_effects = true;
    if (launch->first_cycle == 0) launch->first_cycle = 1 + fmax(latest, model_now() * 1e6 * gigahertz());

    uint64_t instructions = warp->instructions + uncounted;
    if (instructions - clock->read_at > SHORT_LAP) clock->short_laps = 0, clock->hurried = 0;
    clock->read_at = instructions;
    if (++clock->short_laps > LAPS_BEFORE_HURRYING) {
        double skipped = warp->polled ? POLLING_LAP_CYCLES : SHORT_LAP + clock->hurried / HURRY_PART;
        clock->hurried += skipped;
        clock->idled += skipped;
    }
    double now = launch->first_cycle + cycles_of(warp) + (double)uncounted * CYCLES_OF_INSTRUCTION;
    latest = fmax(latest, now);
    return (uint64_t)fmin(in_nanoseconds ? now / gigahertz() : now, 0x1p63);
}

void warp_clock_sleep(Warp *warp, uint32_t nanoseconds) {
    warp->clock.idled += fmin(nanoseconds, LONGEST_SLEEP_NS) * gigahertz();
}

void warp_clocks_meet(Block *block) {
    double slowest = 0;
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        slowest = fmax(slowest, cycles_of(warp));
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        warp->clock.idled += slowest - cycles_of(warp);
}
