/* A set of address ranges that may overlap, searched in logarithmic time. The caller owns the nodes. */
#ifndef CLINIC_RANK_HOST_RANGES_H
#define CLINIC_RANK_HOST_RANGES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Range {
    uintptr_t start, end;
    uintptr_t reach; /* the largest end in this subtree */
    struct Range *child[2];
} Range;

void ranges_add(Range **set, Range *range);
void ranges_remove(Range **set, Range *range);

/* The lowest range that overlaps start..end and that `accept` returns true for, or NULL. */
Range *ranges_find(Range *set, uintptr_t start, uintptr_t end, bool (*accept)(Range *, void *),
                   void *context);

#endif
