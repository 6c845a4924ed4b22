/* What findings tell of an allocation besides its size. It is kept after the memory is freed, since the host
 * may read a download only then. */
#ifndef CLINIC_RANK_SIM_CHECKS_HISTORY_H
#define CLINIC_RANK_SIM_CHECKS_HISTORY_H

#include "base/phrase.h"
#include "rank/sim/machine/machine.h"

/* A launch that stopped short of an array's end: see short_grid.h. */
typedef struct {
    LaunchPlan plan;
    uint64_t elements; /* 0 if there was none */
    uint32_t end;
    uint64_t version; /* of the region after it */
} Shortfall;

typedef struct RegionHistory {
    bool is_named;
    Phrase name; /* in the source; may be empty */

    LaunchPlan writer;     /* the latest launch that wrote new bytes; its kernel is NULL if none has */
    uint32_t element_size; /* of its stores */

    Shortfall shortfall;

    bool has_unset_upload;
    Site unset_upload; /* the latest copy that brought unset bytes from the host */
} RegionHistory;

static inline RegionHistory *region_history(const Region *region) {
    RegionNotes *notes = (RegionNotes *)&region->notes;
    if (!notes->history) notes->history = allocate(1, sizeof(RegionHistory));
    return notes->history;
}

#endif
