/* Counts what each kernel spends, and how widely its work was spread. */
#include "rank/host/costs.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/checkers.h"
#include "rank/sim/checks/traffic.h"

#include <stdlib.h>

typedef struct BlockCosts {
    Mask working[MOST_WARPS]; /* the lanes that have read global memory */
    uint64_t sectors, barriers;
} BlockCosts;

typedef struct LaunchCosts {
    KernelCosts *kernel; /* the totals of all its launches in this case */
    uint64_t working_threads, longest_warp, busiest_block, busiest_thread;
} LaunchCosts;

static LIST(Function *) kernels; /* that have run in this case */

static void on_launch_begin(Launch *launch) {
    Function *function = launch->plan.kernel;
    if (!function->notes.costs) function->notes.costs = allocate(1, sizeof(KernelCosts));
    KernelCosts *kernel = function->notes.costs;
    if (kernel->launches++ == 0) LIST_ADD(kernels, function);
    kernel->name = launch->work->name;
    kernel->simulated = true;
    raise_to(&kernel->threads, shape_size(launch->plan.grid) * shape_size(launch->plan.block));
    launch->notes.costs = allocate(1, sizeof(LaunchCosts));
    launch->notes.costs->kernel = kernel;
    costs_charge(&launch->plan.site, COUNT_LAUNCHES, 1);
}

/* How the work is spread is decided where the kernel is launched, so that line pays. */
static void on_launch_end(Launch *launch) {
    LaunchCosts *costs = launch->notes.costs;
    LineCosts spread = {
        .counts
            .of = {[COUNT_LONGEST_WARP] = costs->longest_warp, [COUNT_BUSIEST_BLOCK] = costs->busiest_block},
        .blocks = shape_size(launch->plan.grid),
        .threads = shape_size(launch->plan.block),
        .longest_warp = costs->longest_warp};
    if (spread.blocks == 1) spread.counts.of[COUNT_SINGLE_BLOCK] = costs->busiest_block;
    counts_add(&costs->kernel->counts, &spread.counts);
    costs->kernel->serial_operations += costs->busiest_thread;
    costs->kernel->steps += launch->steps;
    if (costs_by_line()) line_costs_add(costs_at(site_place(&launch->plan.site)), &spread);
    free(costs);
}

static void on_block_begin(Block *block) {
    if (!block->notes.costs) block->notes.costs = allocate(1, sizeof(BlockCosts));
}

static void count_operations(LaunchCosts *costs, const Warp *warp, uint64_t barriers) {
    uint64_t sum = (uint64_t)warp->common_operations * LANES;
    uint32_t most = 0;
    for (unsigned lane = 0; warp->has_own_operations && lane < LANES; lane++) {
        sum += warp->operations[lane];
        most = warp->operations[lane] > most ? warp->operations[lane] : most;
    }
    most += warp->common_operations;
    costs->kernel->operations += sum - warp->copies;
    costs->kernel->copies += warp->copies;
    raise_to(&costs->busiest_thread, most);
    if (most > costs->kernel->longest_stretch)
        raise_to(&costs->kernel->longest_stretch, most / (barriers + 1));
}

static void on_block_end(Block *block) {
    LaunchCosts *costs = block->launch->notes.costs;
    BlockCosts *own = block->notes.costs;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const Warp *warp = &block->warps[i];
        costs->working_threads += lane_count(own->working[i]);
        costs->kernel->counts.of[COUNT_INSTRUCTIONS] += warp->instructions;
        costs->kernel->counts.of[COUNT_ACTIVE_LANES] += warp->active_lanes;
        raise_to(&costs->longest_warp, warp->instructions);
        count_operations(costs, warp, own->barriers);
    }
    raise_to(&costs->busiest_block, own->sectors);
    raise_to(&costs->kernel->working_threads, costs->working_threads);
    *own = (BlockCosts){0};
}

static void on_barrier(Block *block) {
    KernelCosts *kernel = block->launch->notes.costs->kernel;
    block->notes.costs->barriers++;
    for (uint32_t i = 0; i < block->warp_count; i++)
        kernel->counts.of[COUNT_BARRIERS] += block->warps[i].alive != 0;
}

static void on_access(const Access *access) {
    KernelCosts *kernel = access->launch->notes.costs->kernel;
    if (is_plain_shared(access)) { /* not worth a call */
        kernel->counts.of[COUNT_SHARED_WAVEFRONTS]++;
        return;
    }
    Traffic traffic = count_access(&kernel->counts, access);
    /* Where its lanes read different places, constant memory holds an input and not coefficients. */
    bool is_input = access->region->space == PTX_CONSTANT && access->lowest != access->highest;
    if (!is_input && (access->region->space != PTX_GLOBAL || !traffic.cost)) return;
    const Warp *warp = access->path->warp;
    BlockCosts *block = warp->block->notes.costs;
    uint64_t bytes = (uint64_t)lane_count(access->lanes) * access->size;
    if (!is_input) block->sectors += traffic.cost;
    if (access->op != OP_STORE) block->working[warp->index] |= access->lanes;
    if (access->op != OP_STORE) kernel->loaded_bytes += bytes;
    if (access->op != OP_LOAD) kernel->stored_bytes += bytes;
    if (access->op == OP_ATOMIC) kernel->atomic_bytes += bytes;
    if (access->op == OP_LOAD && access->lowest == access->highest && bytes > access->size)
        kernel->repeated_bytes += bytes;
}

/* A shift moves every lane by as many banks, so each load costs what the first does. */
static void on_bundle(const Access *first) {
    Counts *counts = &first->launch->notes.costs->kernel->counts;
    uint64_t others = first->instruction->bundle.length - 1;
    if (is_plain_shared(first)) {
        counts->of[COUNT_SHARED_WAVEFRONTS] += others + 1;
        return;
    }
    Traffic traffic = count_access(counts, first);
    counts->of[COUNT_SHARED_WAVEFRONTS] += others * traffic.cost;
    counts->of[COUNT_BANK_CONFLICTS] += others * (traffic.cost - traffic.least);
}

void counters_repeat(const LaunchPlan *plan, const KernelCosts *before, const KernelCosts *after) {
    KernelCosts *totals = plan->kernel->notes.costs;
    totals->launches++;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        totals->counts.of[counter] += after->counts.of[counter] - before->counts.of[counter];
    costs_charge(&plan->site, COUNT_LAUNCHES, 1);
}

void counters_report(void) {
    for (size_t i = 0; i < kernels.count; i++) {
        KernelCosts *costs = kernels.items[i]->notes.costs;
        probe_event((RankEvent){.kind = EVENT_KERNEL, .kernel = *costs});
        *costs = (KernelCosts){0};
    }
    kernels.count = 0;
}

const Checker counter_checker = {.launch_begin = on_launch_begin,
                                 .launch_end = on_launch_end,
                                 .block_begin = on_block_begin,
                                 .block_end = on_block_end,
                                 .barrier = on_barrier,
                                 .access = on_access,
                                 .bundle = on_bundle};
