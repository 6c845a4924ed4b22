/* The fields of JSON objects as C values, and back. A missing field is empty, zero or false. */
#ifndef CLINIC_BASE_FIELDS_H
#define CLINIC_BASE_FIELDS_H

#include "base/words.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

const char *text_at(const json_t *object, const char *key);
double number_at(const json_t *object, const char *key);
int int_at(const json_t *object, const char *key);
uint64_t count_at(const json_t *object, const char *key);
bool flag_at(const json_t *object, const char *key);
Words words_at(const json_t *object, const char *key);

/* A JSON string for any bytes: what is not UTF-8 becomes '?'. */
json_t *json_lenient_string(const char *text);
json_t *words_to_json(const Words *words);

#endif
