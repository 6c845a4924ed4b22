/* Looks functions up in the headers of CUDA and MPI. */
#ifndef CLINIC_BUILD_PROTOTYPES_H
#define CLINIC_BUILD_PROTOTYPES_H

#include "base/finding.h"

/* The function's name and parameters, from the first header in the folder that starts with `start` and
 * declares it. NULL if none does. */
const char *declared_in(const char *folder, const char *start, const char *function);

/* The same for the first call of CUDA or MPI on a line of source. */
const char *prototype_called_at(Place place);

#endif
