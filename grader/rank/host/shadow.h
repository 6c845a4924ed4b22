/* AddressSanitizer's shadow memory, one byte for each granule of 8, with marks of our own: two for
 * loans, and one for unwritten.h. */
#ifndef CLINIC_RANK_HOST_SHADOW_H
#define CLINIC_RANK_HOST_SHADOW_H

#include "base/finding.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GRANULE = 8 };

/* A mark takes the high bits of a shadow byte. The low three keep what it held, so removing it is exact. */
typedef enum {
    MARK_NONE = 0,
    MARK_UNWRITTEN = 0xC0,
    MARK_READ_ONLY = 0xE0,
    MARK_NO_ACCESS = 0xD0
} ShadowMark;

/* Gives every valid granule in the range the mark, unless it has a stricter one. MARK_NONE clears. */
void shadow_mark(uintptr_t start, uintptr_t end, ShadowMark mark);
/* Clears only that mark. */
void shadow_unmark(uintptr_t start, uintptr_t end, ShadowMark mark);

typedef struct {
    size_t valid;    /* bytes before the first that belongs to no live object */
    ShadowMark mark; /* the strictest among them */
} Survey;

Survey shadow_survey(uintptr_t start, size_t size);

/* The address that a byte of shadow would describe, or 0. */
uintptr_t shadow_subject(uintptr_t shadow);

/* Whether a mapping of this process is the sanitizer's shadow, and so no memory of the program's. */
bool shadow_is_mapping(uintptr_t start, uintptr_t end);

typedef enum { FATE_OUTSIDE, FATE_FREED, FATE_RETURNED, FATE_OUT_OF_SCOPE } Fate;

/* Why a byte is not valid. */
Fate shadow_fate(uintptr_t address);

typedef struct {
    uintptr_t start;
    size_t size;
    char name[96]; /* "the variable 'row'", "the array 'row'", "a heap block"; empty if no object is known */
} HostObject;

/* The object at or nearest to an address. `finding` gains notes on where it was allocated and freed. */
HostObject shadow_object(uintptr_t address, Finding *finding);

bool is_local_variable(const void *address);

#endif
