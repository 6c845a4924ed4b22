/* A few named arrays in one file: how a case's input reaches a lab's driver, and its answer the judge. */
#ifndef COMMON_ARRAYS_H
#define COMMON_ARRAYS_H

#include "host_memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { ARRAYS_MOST = 16, ARRAYS_NAME = 32 };

typedef struct {
    char name[ARRAYS_NAME];
    size_t bytes;
    void *items;
} Array;

/* Empty when zeroed. */
typedef struct {
    int count;
    Array arrays[ARRAYS_MOST];
} Arrays;

/* A new array of zeros, which the set owns. */
#define ARRAY_ADD(set, name, type, count) ((type *)arrays_add(set, name, (size_t)(count) * sizeof(type)))
/* NULL, and a count of 0, if there is no such array. */
#define ARRAY(set, name, type) ((type *)arrays_find(set, name).items)
#define ARRAY_COUNT(set, name, type) ((int)(arrays_find(set, name).bytes / sizeof(type)))

/* A new array that holds a copy of these items. */
#define ARRAY_PUT(set, name, type, items, count)                                                             \
    copy_bytes(ARRAY_ADD(set, name, type, count), items, (size_t)(count) * sizeof(type))

/* Unlike memcpy, it takes NULL for no bytes. */
static inline void copy_bytes(void *to, const void *from, size_t size) {
    if (size > 0) memcpy(to, from, size);
}

/* Zeros that are freed when the case ends. case_owns does the same for memory from HOST_ARRAY. */
#define CASE_ARRAY(type, count) ((type *)case_owns(HOST_ARRAY(type, count)))
void *case_owns(void *memory);
void case_free_all(void);

void *arrays_add(Arrays *set, const char *name, size_t bytes);
Array arrays_find(const Arrays *set, const char *name);
bool arrays_save(const Arrays *set, const char *path);
/* Refuses a file that is damaged or cut short. */
bool arrays_load(Arrays *set, const char *path);
void arrays_free(Arrays *set);

#endif
