/* A profile for the terminal: each kernel's counters, the run's, and the costliest lines with the reason. */
#ifndef CLINIC_REPORT_ANNOTATED_H
#define CLINIC_REPORT_ANNOTATED_H

#include "base/profile.h"

#include <stdio.h>

void print_profile(FILE *stream, const Profile *profile, const Kernels *kernels);

#endif
