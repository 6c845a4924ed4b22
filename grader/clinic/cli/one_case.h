/* clinic check --case, --thread and --debug: a look into one case. */
#ifndef CLINIC_CLI_ONE_CASE_H
#define CLINIC_CLI_ONE_CASE_H

#include "clinic/cli/options.h"
#include "clinic/judge/lab.h"

/* Without --case, it is the one that a whole check leads with. Returns whether that case passes. */
bool check_one_case(const Lab *lab, const Options *options, uint32_t seed);

#endif
