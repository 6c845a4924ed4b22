/* A case's input keys, and the proof that the suite understands all of them. Inside the suite only. */
#ifndef CLINIC_SUITE_CASE_INPUT_H
#define CLINIC_SUITE_CASE_INPUT_H

#include "arrays.h"

#include <stdint.h>

typedef struct {
    const char *name;
    const char *spelling; /* of its value, as the manifest has it */
    const char *text;     /* NULL unless it is one */
    bool is_number;       /* a whole one that fits an int */
    int number;
    bool was_read;
} CaseKey;

typedef struct {
    const char *where; /* names the case, and begins any error */
    CaseKey *keys;
    int key_count;
    uint64_t seed;
} CaseInput;

/* Has the lab draw the case's input. It ends the process if a key is not as the lab reads it. */
Arrays case_draw(CaseInput chosen);

#endif
