/* Why a line costs what it does, in a phrase. Each is "" for a line that spends nothing of its kind. */
#ifndef CLINIC_JUDGE_REMARKS_H
#define CLINIC_JUDGE_REMARKS_H

#include "base/counts.h"

const char *remark_on_sectors(const LineCosts *line);
const char *remark_on_requests(const LineCosts *line);
const char *remark_on_banks(const LineCosts *line);
const char *remark_on_atomics(const LineCosts *line);
const char *remark_on_barriers(const LineCosts *line);
const char *remark_on_instructions(const LineCosts *line);
const char *remark_on_launches(const LineCosts *line);
const char *remark_on_copies(const LineCosts *line);
const char *remark_on_messages(const LineCosts *line);

#endif
