/* What the suite says of a wrong answer. It is a JSON object, in which all after `input` may be missing:
 *
 *     why           in one line
 *     input_bytes
 *     input         a line for each array, with its first values
 *     where, how    the pattern in the places and in the values that are wrong
 *     absurd        whether the first wrong value is far too large to be a slip of arithmetic
 *     samples       around the first wrong value, each with at, expected, actual and wrong
 *     picture       see base/picture.h
 */
#ifndef CLINIC_JUDGE_EVIDENCE_H
#define CLINIC_JUDGE_EVIDENCE_H

#include "clinic/judge/judge.h"

bool has_wrong_answer(const CaseVerdict *result); /* as its first finding */
/* Of the cases that fail by a wrong answer alone, the one with the least input; NULL if there is none. */
const CaseVerdict *smallest_wrong_case(const Verdict *verdict);

#endif
