/* A case's conditions, which make the simulated machine small, faulty or large.
 */
#ifndef CLINIC_JUDGE_CONDITIONS_H
#define CLINIC_JUDGE_CONDITIONS_H

#include "clinic/judge/lab.h"
#include "clinic/launch/trace.h"

/* A real GPU is what it is. This copy of the lab has no conditions, and the cases that lost some say so in
 * their names. */
const Lab *lab_without_conditions(const Lab *lab);

/* Adds a note on each of the case's conditions. */
void conditions_relate(const LabCase *lab_case, Finding *finding);

/* The method check on several GPUs: each ran a kernel, and for one rank only unless its node has more ranks
 * than GPUs. If it does not hold, fills in all of `finding` but its place. */
bool devices_well_used(const Trace *trace, int index, const LabCase *lab_case, Finding *finding);

#endif
