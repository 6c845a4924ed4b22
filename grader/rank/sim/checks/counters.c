/* Counts what each kernel spends, and how widely its work was spread. */
#include "rank/host/costs.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/traffic.h"

#include <stdlib.h>

typedef struct {
    Mask working[MOST_WARPS]; /* the lanes that have read global memory */
    uint64_t sectors, barriers;
} BlockCosts;

static LIST(Function *) kernels;
static KernelCosts *running;
static struct {
    uint64_t working_threads, longest_warp, busiest_block, busiest_thread;
} so_far; /* in this launch */

static void on_launch_begin(Launch *launch) {
    Function *kernel = launch->plan.kernel;
    if (!kernel->notes[NOTE_COUNTERS]) {
        kernel->notes[NOTE_COUNTERS] = allocate(1, sizeof(KernelCosts));
        LIST_ADD(kernels, kernel);
    }
    running = kernel->notes[NOTE_COUNTERS];
    running->name = launch->work->name;
    running->simulated = true;
    running->launches++;
    raise_to(&running->threads, shape_size(launch->plan.grid) * shape_size(launch->plan.block));
    so_far.working_threads = so_far.longest_warp = so_far.busiest_block = so_far.busiest_thread = 0;
    costs_charge(&launch->plan.site, COUNT_LAUNCHES, 1);
}

/* How the work is spread is decided where the kernel is launched, so that line pays. */
static void on_launch_end(Launch *launch) {
    LineCosts spread = {
        .counts
            .of = {[COUNT_LONGEST_WARP] = so_far.longest_warp, [COUNT_BUSIEST_BLOCK] = so_far.busiest_block},
        .blocks = shape_size(launch->plan.grid),
        .threads = shape_size(launch->plan.block),
        .longest_warp = so_far.longest_warp};
    if (spread.blocks == 1) spread.counts.of[COUNT_SINGLE_BLOCK] = so_far.busiest_block;
    counts_add(&running->counts, &spread.counts);
    running->serial_operations += so_far.busiest_thread;
    running->steps += launch->steps;
    if (costs_by_line()) line_costs_add(costs_at(site_place(&launch->plan.site)), &spread);
}

static void on_block_begin(Block *block) {
    if (!block->notes[NOTE_COUNTERS]) block->notes[NOTE_COUNTERS] = allocate(1, sizeof(BlockCosts));
}

VECTORIZED static void count_operations(const Warp *warp, uint64_t barriers) {
    uint64_t sum = 0;
    uint32_t most = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        sum += warp->operations[lane];
        most = warp->operations[lane] > most ? warp->operations[lane] : most;
    }
    running->operations += sum - warp->copies;
    running->copies += warp->copies;
    raise_to(&so_far.busiest_thread, most);
    raise_to(&running->longest_stretch, most / (barriers + 1));
}

static void on_block_end(Block *block) {
    BlockCosts *costs = block->notes[NOTE_COUNTERS];
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const Warp *warp = &block->warps[i];
        so_far.working_threads += lane_count(costs->working[i]);
        running->counts.of[COUNT_INSTRUCTIONS] += warp->instructions;
        running->counts.of[COUNT_ACTIVE_LANES] += warp->active_lanes;
        raise_to(&so_far.longest_warp, warp->instructions);
        count_operations(warp, costs->barriers);
    }
    raise_to(&so_far.busiest_block, costs->sectors);
    raise_to(&running->working_threads, so_far.working_threads);
    *costs = (BlockCosts){0};
}

static void on_barrier(Block *block) {
    BlockCosts *costs = block->notes[NOTE_COUNTERS];
    costs->barriers++;
    for (uint32_t i = 0; i < block->warp_count; i++)
        running->counts.of[COUNT_BARRIERS] += block->warps[i].alive != 0;
}

static void on_access(const Access *access) {
    if (is_plain_shared(access)) { /* not worth a call */
        running->counts.of[COUNT_SHARED_WAVEFRONTS]++;
        return;
    }
    Traffic traffic = count_access(&running->counts, access);
    if (access->region->space != PTX_GLOBAL || !traffic.cost) return;
    const Warp *warp = access->path->warp;
    BlockCosts *costs = warp->block->notes[NOTE_COUNTERS];
    uint64_t bytes = (uint64_t)lane_count(access->lanes) * access->size;
    costs->sectors += traffic.cost;
    if (access->op != OP_STORE) costs->working[warp->index] |= access->lanes;
    if (access->op != OP_STORE) running->loaded_bytes += bytes;
    if (access->op != OP_LOAD) running->stored_bytes += bytes;
    if (access->op == OP_ATOMIC) running->atomic_bytes += bytes;
    if (access->op == OP_LOAD && access->lowest == access->highest && bytes > access->size)
        running->repeated_bytes += bytes;
}

void counters_report(void) {
    for (size_t i = 0; i < kernels.count; i++) {
        KernelCosts *costs = kernels.items[i]->notes[NOTE_COUNTERS];
        probe_event((RankEvent){.kind = EVENT_KERNEL, .kernel = *costs});
        free(costs);
        kernels.items[i]->notes[NOTE_COUNTERS] = NULL;
    }
    kernels.count = 0;
}

const Checker counter_checker = {.launch_begin = on_launch_begin,
                                 .launch_end = on_launch_end,
                                 .block_begin = on_block_begin,
                                 .block_end = on_block_end,
                                 .barrier = on_barrier,
                                 .access = on_access};
