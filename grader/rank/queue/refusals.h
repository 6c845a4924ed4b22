/* A program may ask CUDA for what the machine may not have, such as a second GPU, and go on without it. Such
 * a refusal is a finding only if the program does not handle it, which the command decides at the end. */
#ifndef CLINIC_RANK_QUEUE_REFUSALS_H
#define CLINIC_RANK_QUEUE_REFUSALS_H

#include "base/finding.h"

/* Reports a failed call: as a refusal if the call is such a request, and otherwise as a finding. */
void report_failed_call(const char *call, const Finding *finding);
/* The program has called cudaGetLastError or cudaPeekAtLastError. */
void note_error_fetched(void);

#endif
