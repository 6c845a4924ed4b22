/* A profile for the terminal: each kernel's counters, the run's, and the costliest lines with the reason. */
#ifndef CLINIC_REPORT_ANNOTATED_H
#define CLINIC_REPORT_ANNOTATED_H

#include "tune/profile.h"

#include <stdio.h>

/* `kernels` is the array that trace_sum_kernels fills. */
void print_profile(FILE *stream, const Profile *profile, const json_t *kernels);

#endif
