/* Where an undefined value came from. A finding points there, and only mentions where the value was used. */
#ifndef CLINIC_RANK_SIM_CHECKS_ORIGINS_H
#define CLINIC_RANK_SIM_CHECKS_ORIGINS_H

#include "rank/sim/checks/checkers.h"

typedef struct Origin Origin;

Origin *origin_in_memory(const Access *access, unsigned lane);
Origin *origin_in_register(const Path *path, unsigned lane);
Origin *origin_in_shuffle(const Path *path, unsigned lane, unsigned absent_lane);

/* In memory, an origin and whether the value was computed from it (not just copied) take one byte. */
uint8_t origin_to_state(Origin *origin, bool computed);
Origin *origin_of_state(uint8_t state);
static inline bool state_is_computed(uint8_t state) { return state > 1 && state % 2; }

/* `use` finishes the sentence "the value then ...". */
void origin_report(PendingFindings *findings, Origin *origin, Place used_at, const char *use);
bool origin_was_reported(const Origin *origin);

Origin *origin_in_flight(const Access *access); /* of a store that cp.async makes */

/* Leaves a clue that this value went into a product of matrices. */
void origin_note_factor(const Origin *origin, Place product);

#endif
