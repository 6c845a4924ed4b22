#include "clinic/judge/case_launch.h"

#include "clinic/judge/program_suite.h"

/* Limits grow with the input, at these rates for each megabyte. */
typedef struct {
    double host_seconds, host_seconds_rate, sleep_seconds;
    int steps_divisor, steps_rate;
    int gpu_seconds;
} Allowance;

static const Allowance allowances[] = {
    [PATIENCE_SHORT] = {0.2, 0.1, 0.3, 10, 8000000, 10},
    [PATIENCE_FULL] = {5, 0.25, 5, 1, 16000000, 30},
};

/* A whole program also reads its input, may make a large one from a number, and often checks itself on the
 * host. */
static const Allowance program_allowances[] = {
    [PATIENCE_SHORT] = {1, 0.5, 1, 10, 8000000, 10},
    [PATIENCE_FULL] = {20, 1, 5, 1, 16000000, 60},
};
enum { PROGRAM_SECONDS = 60, PROGRAM_STEPS_PER_SECOND = 10000000, PROGRAM_STALL_PART = 10, PROGRAM_GIB = 4 };

/* Cases are small, so an endless kernel can be caught far sooner than in any program at all. */
enum { CASE_STALL_STEPS = 10000000, CASE_TOTAL_STEPS = 150000000 };

/* A case that has a time limit of its own is large, and its host code may have this part of it. */
enum { HOST_PART_OF_OWN_LIMIT = 6 };

/* Cases leave this part of the time that --stop-after gives to the trials of their method. */
static const double trials_part = 0.2;

/* On the simulator a rank's CPU time is well above what the slowest steps can make of the budget, so that the
 * budget decides, and it is the same on every machine. A real GPU's first call, under compute-sanitizer,
 * takes seconds and gigabytes. */
static Limits limits_for(Backend backend, const Allowance *allowance, double megabytes) {
    Limits limits = {.seconds = 30, .processes = 64, .memory_bytes = 1LL << 30, .output_bytes = 16 << 20};
    if (backend == BACKEND_GPU) {
        limits.seconds = allowance->gpu_seconds;
        limits.memory_bytes = 8LL << 30;
    } else {
        limits.host_seconds = allowance->host_seconds + allowance->host_seconds_rate * megabytes;
        limits.sleep_seconds = allowance->sleep_seconds;
    }
    return limits;
}

static Settings settings_for(const LabCase *lab_case, const Allowance *allowance, double megabytes) {
    Settings settings = lab_case->settings;
    if (!settings.stall_steps) settings.stall_steps = CASE_STALL_STEPS;
    if (settings.total_steps) /* rounded up, since 0 would be the simulator's default */
        settings.total_steps = (settings.total_steps - 1) / allowance->steps_divisor + 1;
    else
        settings.total_steps =
            CASE_TOTAL_STEPS / allowance->steps_divisor + (int64_t)(allowance->steps_rate * megabytes);
    return settings;
}

/* Its steps are counted out so that they end well before its seconds do. */
static void allow_for_program(RankLaunch *launch, const LabCase *lab_case, Patience patience) {
    int seconds = lab_case->seconds ? lab_case->seconds : PROGRAM_SECONDS;
    int64_t steps = (int64_t)seconds * PROGRAM_STEPS_PER_SECOND;
    if (!lab_case->settings.stall_steps) launch->settings.stall_steps = steps / PROGRAM_STALL_PART;
    if (!lab_case->settings.total_steps)
        launch->settings.total_steps = steps / program_allowances[patience].steps_divisor;
    if (launch->backend == BACKEND_GPU) return;
    launch->limits.seconds = seconds;
    launch->limits.memory_bytes = (int64_t)PROGRAM_GIB << 30;
    if (lab_case->seconds && patience == PATIENCE_FULL)
        launch->limits.host_seconds = launch->limits.sleep_seconds = seconds;
}

RankLaunch plan_launch(const Grading *grading, const Batch *batch, Patience patience) {
    const Lab *lab = grading->verdict->lab;
    const LabCase *first = &lab->cases.items[batch->items[0]];
    RankLaunch launch = {
        .backend = grading->verdict->backend, .exchange = grading->suite->folder, .ranks = first->ranks};
    const Allowance *allowance = &(first->program ? program_allowances : allowances)[patience];
    WORDS_ADD(&launch.command, grading->program, first->program ? NULL : "--cases", launch.exchange);
    double megabytes = 0;
    bool judges_sharing = false;
    for (const size_t *index = batch->items; index < batch->items + batch->count; index++) {
        double own = (double)suite_input_bytes(grading->suite, *index) / 1e6;
        if (own > megabytes) megabytes = own;
        judges_sharing |= lab->cases.items[*index].sharing != SHARING_UNJUDGED;
        if (!first->program) WORDS_ADD(&launch.command, format_text("%zu", *index));
    }
    launch.settings = settings_for(first, allowance, megabytes);
    launch.settings.pace = judges_sharing;
    launch.settings.order = grading->order;
    launch.settings.seed = grading->verdict->seed;
    launch.settings.zero_fill = grading->zero_fill;
    launch.settings.inspection = grading->inspection;
    launch.attached = grading->shows_output;
    launch.settings.student_files = lab->student_files;
    launch.limits = limits_for(launch.backend, allowance, megabytes);
    if (first->seconds) launch.limits.seconds = first->seconds;
    if (first->seconds && patience == PATIENCE_FULL)
        launch.limits.host_seconds += (double)first->seconds / HOST_PART_OF_OWN_LIMIT;
    if (first->program) allow_for_program(&launch, first, patience);
    if (first->program) program_suite_prepare(grading->suite, batch->items[0], &launch);
    if (lab->stop_at > 0)
        launch.limits.stop_at = lab->stop_at - trials_part * (lab->stop_at - lab->started_at);
    return launch;
}

Trace launch_batch(const Grading *grading, const Batch *batch, const RankLaunch *launch) {
    for (size_t i = 0; i < batch->count; i++) suite_forget_answer(grading->suite, batch->items[i]);
    Trace trace = launch_program(launch);
    if (!grading->suite->lab->manifest.program) return trace;
    trace_as_case(&trace, (int)batch->items[0]);
    program_suite_keep_answer(grading->suite, batch->items[0], launch, &trace);
    return trace;
}
