#include "rank/sim/time/kernel_time.h"

#include "rank/host/model_clock.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/traffic.h"
#include "rank/sim/machine/warp_clock.h"
#include "rank/sim/time/caches.h"
#include "rank/sim/time/managed.h"
#include "rank/sim/time/schedule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WARPS_OF_MULTIPROCESSOR = 64, FLOPS_PER_CYCLE = 256 };

/* These were chosen on the kernels of fitted.cu and classics.cu, in tools/calibrate. */
static const double sharpness = 2.6; /* the larger, the better that limits hide behind each other */
static const double block_turnover_cycles = 300;
static const double host_latency = 3;    /* times that of device memory */
static const double constant_cycles = 2; /* for each address that a warp asks for */
static const double local_lines_per_cycle = 4;

typedef struct {
    double in_flight; /* cycles for the latest flight of misses in L1 */
    uint32_t fetched;
} WarpTiming;

typedef struct BlockTiming {
    WarpTiming warps[MOST_WARPS];
} BlockTiming;

/* Of a block's slowest warp. */
typedef struct {
    double instructions, waited;
} Chain;

typedef struct LaunchTiming {
    CacheTraffic traffic;
    double miss_cycles[LEVEL_HOST + 1];
    double pipes[PIPES], delay, instructions;
    uint64_t constant_turns, local_stored_lines, local_stored_sectors;
    uint64_t wavefronts_before;
    Chain all_blocks, longest_block;
} LaunchTiming;

static double rough_length(Chain chain) { return chain.instructions * CYCLES_OF_INSTRUCTION + chain.waited; }

/* Adds up the instructions that have run, in a function and those that it calls, and starts their counts
 * again. */
static void tally(Function *function, LaunchTiming *timing, uint64_t pass) {
    if (!function->code || schedule_of(function)->tallied_for == pass) return;
    Schedule *schedule = schedule_of(function);
    schedule->tallied_for = pass;
    for (Instruction *at = function->code; at < function->code + function->length; at++) {
        uint32_t group = at->op == OP_LOAD ? at->bundle.length : at->run.length;
        for (uint32_t i = 0; i < group && at->dispatches[true]; i++)
            at[i].dispatches[false] += at->dispatches[true];
        const InstructionCost *cost = &schedule->costs[at - function->code];
        double times = (double)at->dispatches[false];
        for (Pipe pipe = 0; pipe < PIPES; pipe++) timing->pipes[pipe] += times * cost->pipes[pipe];
        timing->delay += times * cost->delay;
        timing->instructions += times;
        at->dispatches[false] = at->dispatches[true] = 0;
        if (at->callee) tally(at->callee, timing, pass);
    }
}

static uint64_t wavefronts_so_far(const Launch *launch) {
    return launch->plan.kernel->notes.costs->counts.of[COUNT_SHARED_WAVEFRONTS];
}

static void on_launch_begin(Launch *launch) {
    const CardFigures *card = card_figures();
    LaunchTiming *timing = launch->notes.timing = allocate(1, sizeof *timing);
    tally(launch->plan.kernel, &(LaunchTiming){0}, 2 * launch->serial);
    caches_begin(&timing->traffic, launch);
    timing->miss_cycles[LEVEL_L2] = card->l2_cycles - card->l1_cycles;
    timing->miss_cycles[LEVEL_MEMORY] = card->memory_cycles - card->l1_cycles;
    timing->miss_cycles[LEVEL_HOST] = host_latency * card->memory_cycles;
    timing->wavefronts_before = wavefronts_so_far(launch);
}

static void on_block_begin(Block *block) {
    if (!block->notes.timing) block->notes.timing = allocate(1, sizeof(BlockTiming));
    memset(block->notes.timing->warps, 0, block->warp_count * sizeof(WarpTiming));
}

static void on_block_end(Block *block) {
    LaunchTiming *timing = block->launch->notes.timing;
    if (!timing || !block->notes.timing) return;
    Chain slowest = {0};
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const Warp *warp = &block->warps[i];
        Chain own = {(double)warp->instructions, warp->clock.waited + warp->clock.idled};
        if (rough_length(own) > rough_length(slowest)) slowest = own;
    }
    timing->all_blocks.instructions += slowest.instructions;
    timing->all_blocks.waited += slowest.waited;
    if (rough_length(slowest) > rough_length(timing->longest_block)) timing->longest_block = slowest;
}

static unsigned most_lanes_in_a_bank(const Access *access) {
    uint8_t lanes_in_bank[BANK_COUNT] = {0};
    unsigned most = 0;
    FOR_LANES(lane, access->lanes) {
        unsigned count = ++lanes_in_bank[access->offsets[lane] / BANK_BYTES % BANK_COUNT];
        if (count > most) most = count;
    }
    return most;
}

static unsigned distinct_constants(const Access *access) {
    enum { WORDS = (64 << 10) / BANK_BYTES };
    static uint32_t last_asked_in[WORDS], accesses;
    unsigned count = 0;
    accesses++;
    FOR_LANES(lane, access->lanes) {
        uint32_t *last = &last_asked_in[access->offsets[lane] / BANK_BYTES % WORDS];
        count += *last != accesses;
        *last = accesses;
    }
    return count;
}

/* A card interleaves the lanes' local memory: one line holds the same word of all 32. Stores go on to L2.
 * For speed, elements that are 64 apart are taken for one. */
VECTORIZED static void time_local_access(LaunchTiming *timing, const Access *access) {
    enum { SECTOR_LANES = SECTOR_BYTES / BANK_BYTES };
    unsigned words = (access->size + BANK_BYTES - 1) / BANK_BYTES,
             shift = (unsigned)__builtin_ctz(words * BANK_BYTES), sectors = 0;
    uint64_t in_warp = 0;
    for (unsigned first = 0; first < LANES; first += SECTOR_LANES) {
        uint64_t in_sector = 0;
        for (unsigned lane = first; lane < first + SECTOR_LANES; lane++)
            in_sector |= (uint64_t)(access->lanes >> lane & 1)
                         << ((access->offsets[lane] - lane * access->region->lane_stride) >> shift) % 64;
        sectors += (unsigned)__builtin_popcountll(in_sector);
        in_warp |= in_sector;
    }
    unsigned lines = (unsigned)__builtin_popcountll(in_warp);
    timing->pipes[PIPE_L1] += words * ceil(lines / local_lines_per_cycle);
    if (access->op != OP_STORE) return;
    timing->local_stored_lines += (uint64_t)words * lines;
    timing->local_stored_sectors += (uint64_t)words * sectors;
}

static const InstructionCost *cost_of(const Access *access) {
    Function *function = access->path->frame->function;
    return &schedule_of(function)->costs[access->instruction - function->code];
}

static void time_global_access(LaunchTiming *timing, const Access *access) {
    Warp *warp = access->path->warp;
    WarpTiming *own = &warp->block->notes.timing->warps[warp->index];
    const InstructionCost *cost = cost_of(access);
    double miss =
        cost->exposure *
        timing->miss_cycles[caches_access(&timing->traffic, access, &own->fetched, cost->is_combined)];
    if (cost->starts_flight) own->in_flight = 0;
    if (miss <= own->in_flight) return;
    warp->clock.waited += miss - own->in_flight;
    own->in_flight = miss;
}

static void on_access(const Access *access) {
    LaunchTiming *timing = access->launch->notes.timing;
    PtxSpace space = access->region->space;
    if (!timing || (space == PTX_SHARED && access->op != OP_ATOMIC) ||
        accesses_for_itself(access->instruction))
        return;
    if (space == PTX_GLOBAL) {
        if (access->path->warp->block->notes.timing) time_global_access(timing, access);
    } else if (space == PTX_LOCAL) {
        time_local_access(timing, access);
    } else if (space == PTX_CONSTANT && access->lowest != access->highest) {
        timing->constant_turns += distinct_constants(access);
    } else if (space == PTX_SHARED) {
        const CardFigures *card = card_figures();
        bool is_float = type_is_float(access->instruction->mode.type);
        timing->pipes[PIPE_L1] += (is_float ? card->shared_float_atomic_cycles : card->shared_atomic_cycles) *
                                  (cost_of(access)->is_combined ? 1 : most_lanes_in_a_bank(access));
    }
}

/* A sector that is only partly written must be read as well. */
static double memory_nanoseconds(const CacheTraffic *traffic) {
    const CardFigures *card = card_figures();
    double sector = SECTOR_BYTES / card->memory_gb_per_s, unfetched = (double)traffic->unfetched_sectors;
    double partial = fmin(unfetched, fmax(0, 2 * (unfetched - (double)traffic->stored_bytes / SECTOR_BYTES)));
    return (double)(traffic->fetched_sectors + traffic->dirtied_sectors) * sector +
           (double)traffic->lone_fetches * fmax(0, card->memory_scattered_ns - 2 * sector) +
           partial * fmax(0, card->memory_partial_write_ns - sector);
}

static double l2_write_nanoseconds(uint64_t sectors, uint64_t requests) {
    const CardFigures *card = card_figures();
    return fmax((double)sectors * SECTOR_BYTES / card->l2_write_gb_per_s,
                (double)requests * card->l2_write_ns);
}

static double l2_nanoseconds(const CacheTraffic *traffic) {
    const CardFigures *card = card_figures();
    return fmax((double)traffic->read_sectors * SECTOR_BYTES / card->l2_gb_per_s,
                (double)traffic->read_requests * card->l2_read_ns) +
           l2_write_nanoseconds(traffic->write_sectors, traffic->write_requests) +
           (double)traffic->atomic_sectors * card->atomic_scattered_ns;
}

/* In nanoseconds. The multiprocessor with the most blocks sets the pace. */
static void find_limits(const Launch *launch, double resident, double limits[static BOUNDS]) {
    const CardFigures *card = card_figures();
    const LaunchTiming *timing = launch->notes.timing;
    const CacheTraffic *traffic = &timing->traffic;
    const double *pipes = timing->pipes;
    double blocks = (double)shape_size(launch->plan.grid),
           busiest = ceil(blocks / card->multiprocessors) / blocks, cycle = busiest / card->gigahertz;
    double delay = timing->delay / fmax(timing->instructions, 1);
    double mean_block = (timing->all_blocks.instructions * delay + timing->all_blocks.waited) / blocks;
    double waves = ceil(blocks / resident),
           longest_block = timing->longest_block.instructions * delay + timing->longest_block.waited;
    limits[2 * blocks < resident ? BOUND_FEW_WARPS : BOUND_LATENCY] =
        fmax(waves * mean_block + (waves - 1) * block_turnover_cycles, longest_block) / card->gigahertz;
    limits[BOUND_BLOCKS] = blocks * card->block_start_ns;
    limits[BOUND_ISSUE] = fmax(pipes[PIPE_ISSUE], pipes[PIPE_INTEGER]) * cycle;
    limits[BOUND_DOUBLES] = pipes[PIPE_DOUBLE] * cycle;
    limits[BOUND_SPECIALS] = pipes[PIPE_SPECIAL] * cycle;
    limits[BOUND_TENSORS] = pipes[PIPE_TENSOR] * cycle;
    limits[BOUND_L1] =
        fmax(0, pipes[PIPE_L1] + (double)(wavefronts_so_far(launch) - timing->wavefronts_before) +
                    (double)traffic->l1_lines * card->l1_line_cycles) *
        cycle;
    limits[BOUND_CONSTANTS] = (double)timing->constant_turns * constant_cycles * cycle;
    limits[BOUND_LOCALS] = l2_write_nanoseconds(timing->local_stored_sectors, timing->local_stored_lines);
    limits[BOUND_L2] =
        fmax(l2_nanoseconds(traffic), (double)(traffic->read_sectors + traffic->write_sectors) *
                                          SECTOR_BYTES * busiest / card->multiprocessor_gb_per_s);
    limits[BOUND_MEMORY] = memory_nanoseconds(traffic);
    limits[BOUND_ATOMICS] = traffic->longest_atomic_queue;
    limits[BOUND_BUS] = (double)traffic->host_sectors * SECTOR_BYTES / card->pinned_upload_gb_per_s;
    limits[BOUND_PEER] = (double)traffic->peer_sectors * SECTOR_BYTES / time_model()->cluster.nvlink_gb_per_s;
    limits[BOUND_MANAGED] = (double)traffic->migrated_bytes / card->managed_gb_per_s;
}

static void on_launch_end(Launch *launch) {
    const CardFigures *card = card_figures();
    LaunchTiming *timing = launch->notes.timing;
    if (!timing) return;
    tally(launch->plan.kernel, timing, 2 * launch->serial + 1);
    double resident = fmax(1, card->multiprocessors * launch->resident_blocks / launch->multiprocessors),
           limits[BOUNDS] = {0}, sum = 0;
    find_limits(launch, resident, limits);
    for (Bound bound = 0; bound < BOUNDS; bound++) sum += pow(limits[bound], sharpness);
    limits[BOUND_LAUNCH] = 1000 * card->kernel_us;
    double nanoseconds = limits[BOUND_LAUNCH] + pow(sum, 1 / sharpness),
           filled = fmin(1, (double)shape_size(launch->plan.grid) / resident);
    double warps = filled * resident * ceil((double)shape_size(launch->plan.block) / LANES);
    launch->time = (KernelTime){
        .milliseconds = from_nanoseconds(nanoseconds),
        .wave = from_nanoseconds(nanoseconds) / ceil((double)shape_size(launch->plan.grid) / resident),
        .occupancy = (int)ceil(100 * warps / (card->multiprocessors * WARPS_OF_MULTIPROCESSOR)),
        .is_modelled = true};
    for (Bound bound = 0; bound < BOUNDS; bound++)
        if (limits[bound] > limits[launch->time.bound]) launch->time.bound = bound;
    double busy = fmin(1, (double)shape_size(launch->plan.grid) / card->multiprocessors) *
                  fmax(limits[BOUND_ISSUE], limits[BOUND_L1]);
    launch->time.share = fmax(filled, fmax(busy, limits[BOUND_MEMORY]) / nanoseconds);
    caches_end(&timing->traffic);
    free(timing);
}

/* So that a case takes the same time when it runs alone. */
__attribute__((constructor)) static void install(void) {
    static const Checker forgetter = {.release = caches_forget};
    sim_add_checker(&forgetter);
    probe_listen(PROBE_CASE_BEGIN, caches_flush);
}

void kernel_time_prepare(void) {
    static const Checker timer = {.launch_begin = on_launch_begin,
                                  .block_begin = on_block_begin,
                                  .access = on_access,
                                  .block_end = on_block_end,
                                  .launch_end = on_launch_end};
    static bool is_installed;
    if (is_installed || !time_is_used() || probe_settings()->trial.is_trial) return;
    is_installed = true;
    sim_add_checker(&timer);
}

/* Nobody sees this launch's time. But it may be a warm-up, so its arrays are taken to be in the cache. */
static void guess(Launch *launch) {
    const double step_nanoseconds = 0.003;
    launch->time = (KernelTime){.milliseconds = from_microseconds(card_figures()->kernel_us) +
                                                from_nanoseconds(step_nanoseconds * (double)launch->steps),
                                .share = 1};
    for (uint64_t at = 0, word = 0; at + sizeof word <= launch->parameters.size; at += sizeof word) {
        memcpy(&word, launch->parameters.bytes + at, sizeof word);
        Region *region = memory_find(word, launch->device);
        if (!region || region->freed || !region_holds(region, word)) continue;
        caches_fill(region, 0, region->size);
        if (region->kind == MEMORY_MANAGED) managed_move(region, 0, region->size, true);
    }
}

void kernel_time_settle(Launch *launch) {
    KernelCosts *costs = launch->plan.kernel->notes.costs;
    if (!launch->time.is_modelled) guess(launch);
    if (!launch->time.is_modelled || !costs) return;
    costs->milliseconds += launch->time.milliseconds;
    if (launch->time.milliseconds > costs->longest.milliseconds) costs->longest = launch->time;
}

double library_time(double bytes, double operations, unsigned element_bits) {
    const double efficiency = 0.8;
    const CardFigures *card = card_figures();
    if (!time_is_modelled()) return 0;
    double per_cycle = element_bits && element_bits < 32 ? card->tensor_flops_per_cycle : FLOPS_PER_CYCLE;
    return from_microseconds(2 * card->kernel_us) +
           fmax(time_to_move(bytes, card->memory_gb_per_s),
                from_nanoseconds(operations / (per_cycle * card->multiprocessors * card->gigahertz))) /
               efficiency;
}
