/* The JSON files that a lab's author writes, and what is wrong with them in plain words. */
#ifndef CLINIC_JUDGE_AUTHORED_H
#define CLINIC_JUDGE_AUTHORED_H

#include <jansson.h>

json_t *read_authors_json(const char *path); /* fails if it cannot */

/* Why json_unpack_ex refused `object`. It names the key. */
const char *plain_json_error(json_t *object, const json_error_t *error);

#endif
