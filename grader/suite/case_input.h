/* A case's "input" object, and the proof that the suite understands all of it. Inside the suite only. */
#ifndef CLINIC_SUITE_CASE_INPUT_H
#define CLINIC_SUITE_CASE_INPUT_H

#include <jansson.h>

/* `where` names the case in the manifest, and begins any error. */
void case_input_open(json_t *input, const char *where);
/* After the input was drawn: ends the suite if a key is one that it never reads. */
void case_input_refuse_strays(void);

#endif
