/* A launch's findings wait here until it ends, because a later one can explain an earlier: memory that seemed
 * never written may only have been read too soon. */
#ifndef CLINIC_RANK_SIM_CHECKS_VERDICT_H
#define CLINIC_RANK_SIM_CHECKS_VERDICT_H

#include "rank/sim/machine/code.h"

/* `unless_raced` is the load that the finding blames, if a race at that load would be the better diagnosis.
 * Returns the finding as kept, which may still be changed, or NULL if its line already has one of its kind.
 */
Finding *verdict_add(const Finding *finding, const Instruction *unless_raced);
void verdict_note_race(const Instruction *party);

/* Says that an instruction used an undefined address, so that the fault which follows is no second bug. */
void verdict_explain(const Instruction *instruction);
bool verdict_explains(const Instruction *instruction);

void verdict_deliver(bool fatal);

#endif
