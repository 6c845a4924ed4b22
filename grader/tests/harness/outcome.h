/* Runs the clinic command as a user would, and keeps all that it produced. */
#ifndef CLINIC_TESTS_HARNESS_OUTCOME_H
#define CLINIC_TESTS_HARNESS_OUTCOME_H

#include "clinic/system/process.h"

#include <jansson.h>

typedef struct {
    int status;
    const char *out, *err;
    json_t *report; /* the JSON report of `run` and `check`, or NULL if none was written */
} Outcome;

#define CLINIC(...) clinic_outcome((const char *const[]){__VA_ARGS__, NULL}, NULL)

#define RUN(...) words_outcome((const char *const[]){__VA_ARGS__, NULL})

/* `arguments` ends with NULL. `input` is a file for stdin, or NULL. */
Outcome clinic_outcome(const char *const *arguments, const char *input);
Outcome command_outcome(Command command);
Outcome words_outcome(const char *const *words);

json_t *outcome_findings(const Outcome *outcome);
json_t *outcome_first_finding(const Outcome *outcome);

#endif
