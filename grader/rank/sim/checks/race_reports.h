/* The wording of races. Each names both accesses. */
#ifndef CLINIC_RANK_SIM_CHECKS_RACE_REPORTS_H
#define CLINIC_RANK_SIM_CHECKS_RACE_REPORTS_H

#include "rank/sim/checks/shadow.h"

void report_race(Stamp earlier, const Access *access, unsigned lane, AccessKind kind);
void report_race_with_copy(const PendingCopy *earlier, const Access *access, unsigned lane, AccessKind kind);
void report_copy_race(PendingFindings *findings, Stamp earlier, const PendingCopy *copy,
                      const Region *region);
void report_race_of_copies(PendingFindings *findings, const PendingCopy *earlier, const PendingCopy *copy,
                           const Region *region);

#endif
