/* The race checker against the textbook's: a vector clock for every thread, and every pair of accesses
 * compared. Random kernels of loads, stores, atomics and barriers go to both, and they must agree on whether
 * there is a race. The simulator runs inside this program, and so under the sanitizers. */
#include "base/protocol.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/checks.h"
#include "tests/harness/test.h"

#include <stdlib.h>

enum {
    SEEDS = 4,
    KERNELS = 400,
    MOST_STEPS = 7,
    MOST_BLOCKS = 2,
    MOST_BLOCK_THREADS = 64,
    ARRAY_BYTES = 1024
};

typedef enum { LOAD, STORE, ATOMIC_ADD, BLOCK_BARRIER, WARP_BARRIER, DEEDS } Deed;

/* The threads from `first` up to `end` each touch the element (stride * thread + shift + apart * block). For
 * a warp barrier, those are the lanes of each warp that take part. */
typedef struct {
    Deed deed;
    bool shared;
    unsigned size, first, end, stride, shift, apart;
} Step;

typedef struct {
    unsigned blocks, threads, step_count;
    Step steps[MOST_STEPS];
} RandomKernel;

static unsigned below(unsigned limit) { return (unsigned)random() % limit; }

/* Most steps keep to the kernel's own layout, or else nearly every kernel would have a race. */
static Step random_step(const RandomKernel *kernel, bool shared, unsigned size) {
    Step step = {(Deed)below(DEEDS), shared, size, 0, kernel->threads, 1, 0, kernel->threads};
    if (step.deed == WARP_BARRIER) step.end = LANES;
    if (below(3) == 0) {
        step.first = below(step.end);
        step.end = step.first + 1 + below(step.end - step.first);
    }
    if (below(3) == 0) step.shift = (unsigned[]){1, 2, 31, 32, 64}[below(5)];
    if (below(6) == 0) step.stride = below(3);
    if (below(8) == 0) step.apart = 0;
    if (below(8) == 0) step.size = 2U << below(3);
    if (below(8) == 0) step.shared = !shared;
    if (step.deed == ATOMIC_ADD && step.size < 4) step.size = 4;
    return step;
}

static RandomKernel random_kernel(void) {
    RandomKernel kernel = {.blocks = 1 + below(MOST_BLOCKS)};
    kernel.threads = LANES * (1 + below(MOST_BLOCK_THREADS / LANES));
    kernel.step_count = 2 + below(MOST_STEPS - 1);
    bool shared = below(2);
    unsigned size = 4U << below(2);
    for (unsigned i = 0; i < kernel.step_count; i++) kernel.steps[i] = random_step(&kernel, shared, size);
    return kernel;
}

/* Threads that store the same value are no race, so every store's value is its own, in each two bytes. An
 * atomic adds nothing, and so cannot make two values equal. */
static const char *access_as_ptx(const Step *step, unsigned number) {
    const char *space = step->shared ? "shared" : "global", *type = format_text("u%u", 8 * step->size);
    const char *value = step->size == 8 ? "%wide" : "%word";
    const char *address =
        format_text("mad.lo.u32 %%word, %%thread, %u, %u; mad.lo.u32 %%word, %%block, %u, %%word;\n"
                    "mul.lo.u32 %%word, %%word, %u; rem.u32 %%word, %%word, %d; cvt.u64.u32 %%at, %%word;\n"
                    "add.u64 %%at, %%at, %%%s;\n",
                    step->stride, step->shift, step->apart, step->size, ARRAY_BYTES, space);
    if (step->deed == LOAD) return format_text("%s@%%in ld.%s.%s %s, [%%at];\n", address, space, type, value);
    if (step->deed == ATOMIC_ADD)
        return format_text("%s@%%in red.%s.add.%s [%%at], 0;\n", address, space, type);
    return format_text("%smad.lo.u32 %%word, %%block, %d, %%thread; add.u32 %%word, %%word, %u;\n"
                       "mul.lo.u32 %%word, %%word, 65537; mov.b64 %%wide, {%%word, %%word};\n"
                       "@%%in st.%s.%s [%%at], %s;\n",
                       address, MOST_BLOCK_THREADS, 256 * (number + 1), space, type, value);
}

static const char *step_as_ptx(const Step *step, unsigned number) {
    if (step->deed == BLOCK_BARRIER) return "bar.sync 0;\n";
    const char *who = step->deed == WARP_BARRIER ? "%lane" : "%thread";
    const char *guard = format_text("setp.ge.u32 %%in, %s, %u; setp.lt.and.u32 %%in, %s, %u, %%in;\n", who,
                                    step->first, who, step->end);
    if (step->deed != WARP_BARRIER) return format_text("%s%s", guard, access_as_ptx(step, number));
    uint64_t lanes = (UINT64_C(1) << step->end) - (UINT64_C(1) << step->first);
    return format_text("%s@%%in bar.warp.sync %u;\n", guard, (unsigned)lanes);
}

static const char *kernel_as_ptx(const RandomKernel *kernel) {
    const char *text =
        format_text(".version 8.0\n.target sm_75\n.address_size 64\n.global .align 8 .b8 far[%1$d];\n"
                    ".visible .entry random() {\n.shared .align 8 .b8 near[%1$d];\n"
                    ".reg .pred %%in; .reg .b32 %%thread, %%block, %%lane, %%word; .reg .b64 %%at, %%wide, "
                    "%%global, %%shared;\n"
                    "mov.u32 %%thread, %%tid.x; mov.u32 %%block, %%ctaid.x; mov.u32 %%lane, %%laneid;\n"
                    "mov.u64 %%global, far; mov.u64 %%shared, near;\n",
                    ARRAY_BYTES);
    for (unsigned i = 0; i < kernel->step_count; i++)
        text = format_text("%s%s", text, step_as_ptx(&kernel->steps[i], i));
    return format_text("%sret;\n}\n", text);
}

/* Reads what the checkers have logged since the last call. */
static bool race_was_reported(FILE *log) {
    bool found = false;
    char *line = NULL;
    clearerr(log);
    for (size_t size = 0; getline(&line, &size, log) > 0;) {
        RankEvent event;
        ck_assert(event_from_json(json_loads(line, 0, NULL), &event));
        found |= event.kind == EVENT_FINDING && event.finding->kind == KIND_RACE;
    }
    free(line);
    return found;
}

static void simulate(const RandomKernel *kernel, const char *text) {
    const PtxModule *ptx = ptx_parse(text, strlen(text));
    ck_assert_msg(!ptx->error[0], "%s in\n%s", ptx->error, text);
    Function *function = module_function(modules_load(&ptx, 1, 1)[0], "random");
    function_decode(function);
    Stream *stream = stream_named(NULL, 0);
    Work work = {.name = "random", .ticket = stream_enqueue(stream)};
    work.after = stream->clock;
    Launch launch = {.plan = {function, {kernel->blocks, 1, 1}, {kernel->threads, 1, 1}},
                     .work = &work,
                     .peers = 1,
                     .multiprocessors = 1,
                     .resident_blocks = MOST_BLOCKS,
                     .stall_steps = INT32_MAX,
                     .most_steps = INT32_MAX};
    clinic_case_begin(0);
    checks_run(&launch);
    host_wait_for_device(0);
    clinic_case_end();
}

/* The reference. Blocks never synchronize, so a clock covers one block's threads. */
typedef struct {
    unsigned of[MOST_BLOCK_THREADS];
} VectorClock;

typedef struct {
    const Step *step;
    unsigned block, thread, start;
    VectorClock clock;
} Touch;

typedef LIST(Touch) Touches;

static void synchronize(VectorClock *clocks, unsigned first, unsigned end) {
    VectorClock joined = {0};
    for (unsigned thread = first; thread < end; thread++)
        for (unsigned i = 0; i < MOST_BLOCK_THREADS; i++)
            if (clocks[thread].of[i] > joined.of[i]) joined.of[i] = clocks[thread].of[i];
    for (unsigned thread = first; thread < end; thread++) clocks[thread] = joined;
}

static void add_touches(const RandomKernel *kernel, unsigned block, Touches *touches) {
    VectorClock clocks[MOST_BLOCK_THREADS] = {0};
    for (const Step *step = kernel->steps; step < kernel->steps + kernel->step_count; step++) {
        if (step->deed == BLOCK_BARRIER) synchronize(clocks, 0, kernel->threads);
        for (unsigned warp = 0; step->deed == WARP_BARRIER && warp < kernel->threads; warp += LANES)
            synchronize(clocks, warp + step->first, warp + step->end);
        for (unsigned thread = step->first; step->deed < BLOCK_BARRIER && thread < step->end; thread++) {
            unsigned element = step->stride * thread + step->shift + step->apart * block;
            clocks[thread].of[thread]++;
            LIST_ADD(*touches,
                     (Touch){step, block, thread, element * step->size % ARRAY_BYTES, clocks[thread]});
        }
    }
}

static bool touches_race(const Touch *earlier, const Touch *later) {
    const Step *a = earlier->step, *b = later->step;
    if (earlier->start >= later->start + b->size || later->start >= earlier->start + a->size) return false;
    if (a->shared != b->shared || (a->deed == b->deed && a->deed != STORE)) return false;
    if (earlier->block != later->block) return !a->shared;
    return later->clock.of[earlier->thread] < earlier->clock.of[earlier->thread];
}

static bool has_race(const RandomKernel *kernel) {
    Touches touches = {0};
    for (unsigned block = 0; block < kernel->blocks; block++) add_touches(kernel, block, &touches);
    bool found = false;
    for (size_t later = 0; later < touches.count && !found; later++)
        for (size_t earlier = 0; earlier < later; earlier++)
            found |= touches_race(&touches.items[earlier], &touches.items[later]);
    free(touches.items);
    return found;
}

TEST_LOOP(the_race_checker_agrees_with_vector_clocks, SEEDS) {
    setenv(RUN_FOLDER_VARIABLE, real_path("."), 1);
    FILE *log = fopen(write_text(rank_log_path(".", 0), ""), "re");
    checks_install();
    srandom((unsigned)_i + 1);
    int racy = 0;
    for (int i = 0; i < KERNELS; i++) {
        RandomKernel kernel = random_kernel();
        const char *text = kernel_as_ptx(&kernel);
        simulate(&kernel, text);
        bool expected = has_race(&kernel);
        ck_assert_msg(race_was_reported(log) == expected, "kernel %d, on %u blocks of %u, has %s race:\n%s",
                      i, kernel.blocks, kernel.threads, expected ? "a" : "no", text);
        racy += expected;
    }
    fclose(log);
    ck_assert_msg(racy > KERNELS / 5 && racy < KERNELS * 4 / 5, "%d have a race: too one-sided a test", racy);
}
