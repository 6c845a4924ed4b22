/* What `run` and `scale` make of their options: a program to build, and how to launch it. */
#ifndef CLINIC_CLI_PROGRAM_PLAN_H
#define CLINIC_CLI_PROGRAM_PLAN_H

#include "clinic/build/build.h"
#include "clinic/cli/options.h"
#include "clinic/launch/launch.h"

typedef struct {
    Build build;
    RankLaunch launch;
} ProgramPlan;

ProgramPlan plan_program(const Options *options);
/* Ranks fill one node after another. */
void place_ranks(RankLaunch *launch, int ranks, int per_node);

#endif
