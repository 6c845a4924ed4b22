/* Places, threads and memory in the words that findings use. */
#ifndef CLINIC_RANK_SIM_CHECKS_WORDING_H
#define CLINIC_RANK_SIM_CHECKS_WORDING_H

#include "base/phrase.h"
#include "rank/sim/machine/machine.h"

/* The student's line for an instruction: its own, or that of a call that led to it, or else the launch's.
 * `frame` may be NULL. */
Place place_of(const Instruction *instruction, const Frame *frame, const LaunchPlan *plan);
Place place_of_path(const Path *path);

Phrase name_thread(const LaunchPlan *plan, uint64_t block, uint32_t thread); /* "thread (1, 2) of block 7" */
Phrase name_lane(const Warp *warp, unsigned lane);
Phrase name_region(const Region *region);     /* "the shared array 'tile'" */
const char *name_space(const Region *region); /* "shared memory" */
/* "element 3 of the shared array 'tile'", counting in elements of `size` bytes. */
Phrase name_element(const Region *region, int64_t offset, uint32_t size);

const char *source_name(const Region *region); /* "d_in"; empty if the source does not say */

/* A lane at its present step. */
GpuThread gpu_thread(const Path *path, unsigned lane, int64_t offset);
/* For a finding in a header: adds the line of another file that led there. */
void relate_caller(Finding *finding, const Path *path);

#endif
