/* An interval tree kept as a treap: a hash of each node's address is its priority, so nothing is balanced by
 * hand. */
#include "rank/host/ranges.h"

#include <stddef.h>

static uint64_t priority(const Range *range) {
    uint64_t bits = (uintptr_t)range * 0x9E3779B97F4A7C15U;
    return (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93U;
}

static int side_of(const Range *range, const Range *node) {
    return range->start != node->start ? range->start > node->start : (uintptr_t)range > (uintptr_t)node;
}

static void measure(Range *node) {
    node->reach = node->end;
    for (int side = 0; side < 2; side++)
        if (node->child[side] && node->child[side]->reach > node->reach)
            node->reach = node->child[side]->reach;
}

static void lift_child(Range **link, int side) {
    Range *node = *link, *child = node->child[side];
    node->child[side] = child->child[!side];
    child->child[!side] = node;
    measure(node);
    *link = child;
}

void ranges_add(Range **set, Range *range) {
    if (*set) {
        int side = side_of(range, *set);
        ranges_add(&(*set)->child[side], range);
        if (priority((*set)->child[side]) > priority(*set)) lift_child(set, side);
    } else {
        range->child[0] = range->child[1] = NULL;
        *set = range;
    }
    measure(*set);
}

void ranges_remove(Range **set, Range *range) {
    if (*set == range) {
        if (!range->child[0] || !range->child[1]) {
            *set = range->child[!range->child[0]];
            return;
        }
        lift_child(set, priority(range->child[1]) > priority(range->child[0]));
    }
    ranges_remove(&(*set)->child[side_of(range, *set)], range);
    measure(*set);
}

Range *ranges_find(Range *set, uintptr_t start, uintptr_t end, bool (*accept)(Range *, void *),
                   void *context) {
    if (!set || set->reach <= start) return NULL;
    Range *found = ranges_find(set->child[0], start, end, accept, context);
    if (found || set->start >= end) return found;
    if (set->end > start && accept(set, context)) return set;
    return ranges_find(set->child[1], start, end, accept, context);
}
