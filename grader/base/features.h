/* What an NVIDIA function that the kit lacks is for, in the words of NVIDIA's manuals. */
#ifndef CLINIC_BASE_FEATURES_H
#define CLINIC_BASE_FEATURES_H

#include "base/phrase.h"

/* "cudaGraphicsMapResources, which is for graphics interoperability", or only the name. */
Phrase describe_nvidia_function(const char *name);

#endif
