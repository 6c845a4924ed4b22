/* Running a grid. Blocks run one after another; only when one waits for another block is the next started
 * beside it, up to as many as the device holds. The order never depends on the host, so every run is the
 * same. */
#include "rank/sim/machine/execute.h"

#include "base/pages.h"
#include "rank/sim/machine/warp_clock.h"

#include <stdlib.h>
#include <string.h>

/* How often a block's warps go round, some of them polling, before the block gives way to another. */
enum { ROUNDS_PER_TURN = 3 };
/* Rounds in which it writes its shared memory are work among its own threads, and count for far less. */
enum { BUSY_ROUNDS_PER_ROUND = 1000 };
/* How many turns in a row every block must spend polling before the launch gives way to the host. */
enum { IDLE_TURNS = 8 };

Checker sim_hooks[MOST_CHECKERS + 1];

static LIST(Block *) spare_blocks;

void sim_add_checker(const Checker *checker) {
    typedef void (*Hook)(void);
    for (size_t hook = 0; hook < sizeof(Checker) / sizeof(Hook); hook++) {
        Checker *slot = sim_hooks;
        while (((Hook *)slot)[hook]) slot++;
        ((Hook *)slot)[hook] = ((const Hook *)checker)[hook];
    }
}

static void fill_row(uint32_t row[static LANES], uint32_t value) {
    for (unsigned lane = 0; lane < LANES; lane++) row[lane] = value;
}

static void fill_shape(uint32_t (*rows)[LANES], Shape shape) {
    fill_row(rows[0], shape.x);
    fill_row(rows[1], shape.y);
    fill_row(rows[2], shape.z);
}

static void shape_warp(Warp *warp, Shape shape) {
    uint64_t threads = shape_size(shape) - (uint64_t)warp->index * LANES;
    warp->present = (Mask)low_bits(threads < LANES ? (unsigned)threads : LANES);
    for (unsigned lane = 0; lane < LANES; lane++) {
        Shape position = shape_position(shape, (uint64_t)warp->index * LANES + lane);
        Mask self = lane_bit(lane), below = self - 1;
        const uint32_t column[WARP_SPECIALS] = {position.x,  position.y,     position.z, lane,
                                                warp->index, self,           below,      below | self,
                                                ~below,      ~(below | self)};
        for (unsigned row = 0; row < WARP_SPECIALS; row++) warp->specials[row][lane] = column[row];
    }
}

static void fill_launch_specials(Block *block) {
    const Launch *launch = block->launch;
    block->filled_for = launch->serial;
    fill_shape(&block->specials[SPECIAL_NTID], launch->plan.block);
    fill_shape(&block->specials[SPECIAL_NCTAID], launch->plan.grid);

    fill_row(block->specials[SPECIAL_NSMID], launch->multiprocessors);
    fill_row(block->specials[SPECIAL_DYNAMIC_SHARED], launch->plan.dynamic_shared);
    fill_row(block->specials[SPECIAL_ENVREG1], (uint32_t)(launch->grid_workspace >> 32));
    fill_row(block->specials[SPECIAL_ENVREG2], (uint32_t)launch->grid_workspace);
}

static Block *block_begin(Launch *launch, uint64_t index) {
    static uint64_t generations;
    Block *block =
        spare_blocks.count ? spare_blocks.items[--spare_blocks.count] : pages_allocate(sizeof *block);
    bool reshaped = memcmp(&block->shape, &launch->plan.block, sizeof(Shape)) != 0;
    block->launch = launch;
    block->index = index;
    block->generation = ++generations;
    block->shape = launch->plan.block;
    block->warp_count = (uint32_t)(shape_size(block->shape) + LANES - 1) / LANES;
    if (block->filled_for != launch->serial) fill_launch_specials(block);
    fill_shape(&block->specials[SPECIAL_CTAID], shape_position(launch->plan.grid, index));
    fill_row(block->specials[SPECIAL_SMID], (uint32_t)(index % launch->multiprocessors));
    NOTIFY(block_begin, block);
    for (uint32_t i = 0; i < block->warp_count; i++) {
        Warp *warp = &block->warps[i];
        warp->block = block;
        warp->launch = launch;
        warp->index = i;
        if (reshaped) shape_warp(warp, block->shape);
        warp->alive = warp->present;
        warp->traced = 0;
        warp->clock = (WarpClock){0};
        warp->instructions = warp->active_lanes = warp->copies = warp->common_operations = 0;
        if (warp->has_own_operations) fill_row(warp->operations, 0);
        warp->has_own_operations = false;
        warp->polled = warp->waits_for_others = false;
        warp->path_count = 1;
        warp->paths[0] = (Path){.frame = frame_begin(warp, launch->plan.kernel, NULL, warp->present),
                                .next = launch->plan.kernel->code,
                                .warp = warp,
                                .lanes = warp->present};
    }
    launch->steps += COST_OF_SWITCH;
    return block;
}

static void release_from_barrier(Block *block) {
    if (block->launch->first_cycle > 0) warp_clocks_meet(block);
    block_release(block);
}

/* Returns whether the block has ended. */
static bool block_run(Block *block) {
    Launch *launch = block->launch;
    for (unsigned rounds = 0; rounds < ROUNDS_PER_TURN * BUSY_ROUNDS_PER_ROUND && !launch->halted;) {
        block->wrote_shared = false;
        bool alive = false, yielded = false;
        for (uint32_t turn = 0; turn < block->warp_count; turn++) {
            Warp *warp =
                &block->warps[launch->reversed != launch->reversed_warps ? block->warp_count - 1 - turn
                                                                         : turn];
            warp_run(warp);
            alive |= warp->alive != 0;
            yielded |= warp_has_yielded(warp);
        }
        if (!alive) {
            NOTIFY(block_end, block);
            LIST_ADD(spare_blocks, block);
            launch->blocks_ended++;
            launch_made_progress(launch);
            return true;
        }
        launch->steps += 2 * (uint64_t)block->warp_count;
        if (yielded)
            rounds += block->wrote_shared ? 1 : BUSY_ROUNDS_PER_ROUND;
        else if (!launch->halted)
            release_from_barrier(block);
    }
    return false;
}

static void begin_next_block(Launch *launch) {
    uint64_t turn = launch->blocks_begun++;
    Block *block = block_begin(launch, launch->reversed ? shape_size(launch->plan.grid) - 1 - turn : turn);
    launch_keep_pace(launch);
    if (launch->steps > launch->deadline)
        fault_launch((Fault){.kind = FAULT_OUT_OF_STEPS, .path = block->warps[0].paths, .lanes = 1});
    if (!block_run(block)) LIST_ADD(launch->waiting, block);
}

/* Returns whether all that they did was to poll, with memory of the host's among what they polled. */
static bool resume_waiting_blocks(Launch *launch) {
    size_t kept = 0, count = launch->waiting.count;
    launch->stored = launch->polled_host = false;
    for (size_t i = 0; i < count && !launch->halted; i++) {
        Block *block = launch->waiting.items[i];
        launch->steps += COST_OF_SWITCH;
        NOTIFY(block_resume, block);
        if (!block_run(block)) launch->waiting.items[kept++] = block;
    }
    launch->waiting.count = kept;
    return kept == count && launch->polled_host && !launch->stored;
}

bool sim_run(Launch *launch) {
    uint64_t blocks = shape_size(launch->plan.grid);
    static uint64_t launches;
    if (launch->blocks_begun == 0) {
        launch->serial = ++launches;
        launch_made_progress(launch);
        NOTIFY(launch_begin, launch);
    }
    for (unsigned idle_turns = 0;
         (launch->blocks_begun < blocks || launch->waiting.count) && !launch->halted;) {
        if (idle_turns == IDLE_TURNS) return false;
        if (launch->blocks_begun < blocks && launch->waiting.count < launch->resident_blocks)
            begin_next_block(launch);
        else
            idle_turns = resume_waiting_blocks(launch) ? idle_turns + 1 : 0;
    }
    free(launch->waiting.items);
    NOTIFY(launch_end, launch);
    return true;
}
