/* One warp's load or store, kept as an example of what a line does with memory. Empty when zeroed. */
#ifndef CLINIC_BASE_WARP_ACCESS_H
#define CLINIC_BASE_WARP_ACCESS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { WARP_LANES = 32, IDLE_LANE = -1, SECTOR_BYTES = 32, BANK_BYTES = 4, BANK_COUNT = 32 };

typedef struct {
    bool stores;
    int size;                    /* of each lane's element, in bytes */
    int cost, least;             /* sectors or wavefronts: those that it took, and those that would do */
    int group;                   /* how many lanes shared memory serves together */
    int64_t offsets[WARP_LANES]; /* in bytes, or IDLE_LANE */
} WarpAccess;

/* Whether an access of that cost wastes more than the example; or as much, and costs more. */
static inline bool is_worse_than(const WarpAccess *example, int cost, int least) {
    int more_waste = (cost - least) - (example->cost - example->least);
    return more_waste > 0 || (more_waste == 0 && cost > example->cost);
}

/* NULL for an empty one. */
json_t *warp_access_to_json(const WarpAccess *access);
WarpAccess warp_access_from_json(json_t *json);

#endif
