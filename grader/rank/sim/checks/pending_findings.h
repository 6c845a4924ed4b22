/* The findings of a launch or a copy wait here until it ends, because a later one can explain an earlier one:
 * memory that seemed never written may only have been read too soon. */
#ifndef CLINIC_RANK_SIM_CHECKS_PENDING_FINDINGS_H
#define CLINIC_RANK_SIM_CHECKS_PENDING_FINDINGS_H

#include "rank/sim/machine/code.h"

typedef struct {
    Finding *finding;
    const Instruction *unless_raced;
} PendingFinding;

/* Empty when zeroed. */
typedef struct PendingFindings {
    LIST(PendingFinding) all;
    Map worded_races; /* the pairs of instructions whose race is already among them */
    Map worded_divisions;
    /* An instruction that used an undefined address. The fault that follows there is no second bug. */
    const Instruction *explained;
} PendingFindings;

/* `unless_raced` is the load that the finding blames, if a race at that load would be the better diagnosis.
 * Returns the finding as kept, which may still be changed, or NULL if its line already has one of its kind.
 */
Finding *pending_add(PendingFindings *pending, const Finding *finding, const Instruction *unless_raced);
/* Holds for the rest of the program, since an unwritten value may be used long after it was read. */
void pending_note_race(const Instruction *party);

/* Reports the findings and frees them. With `fatal`, the last one ends the rank. */
void pending_deliver(PendingFindings *pending, bool fatal);

#endif
