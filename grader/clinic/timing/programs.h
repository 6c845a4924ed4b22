/* Builds the programs that are timed: a lab's bench.cu and common/bench, with one contestant's code. */
#ifndef CLINIC_TIMING_PROGRAMS_H
#define CLINIC_TIMING_PROGRAMS_H

#include "clinic/judge/lab.h"

typedef LIST(Build) Builds;

bool has_bench(const char *lab_folder);
/* The first of NVIDIA's maths libraries that is not in this folder, or NULL. */
const char *missing_library(const char *cuda_lib);

/* With the files that the lab was opened on; with NVIDIA's library in their place. */
Build bench_build(const Lab *lab);
Build library_build(const Lab *lab);

/* Fills the cache for all of these, on every core, so that building them one by one is quick. */
void precompile(const Builds *builds);

#endif
