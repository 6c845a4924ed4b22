/* A case's conditions: the settings that make the simulated machine small, faulty or large. They are
 * device_memory, failing_call with failing_turn, devices and nodes (see probe/probe.h). */
#ifndef CLINIC_JUDGE_CONDITIONS_H
#define CLINIC_JUDGE_CONDITIONS_H

#include "judge/lab.h"
#include "launch/trace.h"

/* What is wrong with the case's settings, conditions or not, for the manifest's author; or NULL. */
const char *conditions_fault(const LabCase *lab_case);

/* A real GPU is what it is. This copy of the lab has no conditions, and the cases that lost some say so in
 * their names. */
const Lab *lab_without_conditions(const Lab *lab);

/* Adds a note on each of the case's conditions. */
void conditions_relate(const LabCase *lab_case, Finding *finding);

/* The method check on several GPUs: each ran a kernel, and for one rank only unless its node has more ranks
 * than GPUs. If it does not hold, fills in all of `finding` but its place. */
bool devices_well_used(const Trace *trace, int index, const LabCase *lab_case, Finding *finding);

#endif
