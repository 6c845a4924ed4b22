/* What a student is shown of a failed case besides its message. Inside the suite only; the fields are listed
 * in clinic/judge/evidence.h. */
#ifndef CLINIC_SUITE_EVIDENCE_H
#define CLINIC_SUITE_EVIDENCE_H

#include "arrays.h"

#include <jansson.h>

int case_ranks(void);
/* Adds fields to the current case's evidence, and takes them over. */
void evidence_add(json_t *fields);
/* A line for each of the input's arrays, with its first values. */
json_t *describe_input(const Arrays *input, size_t values);

#endif
