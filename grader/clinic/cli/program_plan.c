#include "clinic/cli/program_plan.h"

#include "base/phrase.h"
#include "clinic/build/card.h"
#include "clinic/judge/lab.h"
#include "clinic/judge/program.h"
#include "clinic/launch/debugger.h"
#include "clinic/launch/hardware_files.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A lab may be run at its full size, where every rank holds the input and rank 0 the reference too. */
enum { LAB_MEBIBYTES = 16384 };

static Words operand_files(const Options *options, Words *libraries) {
    if (options->operands.count == 0) fail("run needs a source file, or --lab. See: clinic run --help");
    if (options->source) fail("--source goes with --lab");
    Words files = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *file = options->operands.items[i];
        if (is_file(file) && pattern_find("\\.(o|a|so)$", file, NULL)) {
            WORDS_ADD(libraries, real_path(file));
            continue;
        }
        if (!is_source_file(file))
            fail("%s is not a .c, .cpp or .cu file. A program's arguments go after --", file);
        if (access(file, R_OK) != 0) fail("cannot read %s: %s", file, strerror(errno));
        if (!is_file(file)) fail("%s is not a regular file", file);
        WORDS_ADD(&files, real_path(file));
    }
    if (!files.count)
        fail("run needs a source file. For a program that is built already, see: clinic exec --help");
    return files;
}

void place_ranks(RankLaunch *launch, int ranks, int per_node) {
    Conditions *conditions = &launch->settings.conditions;
    launch->ranks = ranks;
    conditions->placed_ranks = per_node ? ranks : 0;
    for (int rank = 0; rank < conditions->placed_ranks; rank++) conditions->nodes[rank] = rank / per_node;
}

static void refuse_what_a_gpu_lacks(const Options *options) {
    if (options->devices) fail("--devices counts simulated GPUs only");
    if (options->profile)
        fail("--profile counts on the simulator only. On a GPU, Nsight Compute (ncu) does that");
    if (options->card || options->cluster || options->per_node || options->magnify || options->trace ||
        options->html)
        fail("time is modelled on the simulator only. On a GPU, Nsight Systems (nsys) draws a timeline");
}

static RankLaunch plan_launch(const Options *options) {
    if (options->backend == BACKEND_GPU) refuse_what_a_gpu_lacks(options);
    if (options->rank >= options->ranks)
        fail("there is no rank %d: -n gives %s", options->rank,
             counted((uint64_t)options->ranks, "rank").text);
    if (options->debug) require_debugger();
    int mebibytes = options->memory_limit ? options->memory_limit : options->lab ? LAB_MEBIBYTES : 0;
    RankLaunch launch = plan_program_launch(options->ranks, options->time_limit, mebibytes);
    /* Whoever names a network means it to be used. */
    place_ranks(&launch, options->ranks, options->per_node ? options->per_node : options->cluster != NULL);
    launch.backend = options->backend;
    launch.settings.conditions.devices = options->devices;
    launch.settings.plain_mpi = options->plain_mpi;
    launch.settings.seed = options->seed < 0 ? 0 : (uint32_t)options->seed;
    launch.settings.inspection = options_inspection(options);
    launch.settings.time.magnification = options->magnify;
    launch.settings.time.counts_host = !options->lab;
    read_hardware(options->card, options->cluster, &launch.settings.time);
    return launch;
}

static void give_each_rank_a_device(const Options *options, RankLaunch *launch) {
    if (options->backend == BACKEND_SIM && !options->per_node && !options->devices)
        place_ranks(launch, launch->ranks, 1);
    int devices = options->backend == BACKEND_GPU ? card_survey().devices : 0;
    if (devices > 0 && launch->ranks > devices)
        fail("this lab needs a GPU for each rank, and this machine has %d. Give RANKS=%d (or -n %d)", devices,
             devices, devices);
}

ProgramPlan plan_program(const Options *options) {
    ProgramPlan plan = {{.backend = options->backend}, plan_launch(options)};
    Settings *settings = &plan.launch.settings;
    if (options->lab) {
        if (options->operands.count > 0) fail("--lab takes no files. The program's arguments go after --");
        Lab lab = lab_open(options->lab, options->source);
        plan.build = lab_program_build(&lab, options->backend);
        settings->student_files = lab.student_files;
        settings->plain_mpi |= lab.cases.items[0].settings.plain_mpi;
        if (lab.cases.items[0].settings.own_devices) give_each_rank_a_device(options, &plan.launch);
    } else {
        plan.build.sources = settings->student_files = operand_files(options, &plan.build.link_flags);
        for (size_t i = 0; i < plan.build.sources.count; i++)
            WORDS_ADD(&settings->student_folders, folder_of(plan.build.sources.items[i]));
    }
    if (!options->lab || plan.build.suite) plan.build.asked = options->compiler_flags;
    words_extend(&plan.build.flags, &options->compiler_flags.preprocessor);
    if (options->backend == BACKEND_GPU)
        card_require();
    else
        unsetenv("CUDA_VISIBLE_DEVICES"); /* which is about this machine's own GPUs */
    return plan;
}
