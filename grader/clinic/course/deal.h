/* A starter for each student. Everybody has bugs in the same places, each in a spelling that is drawn for
 * them. So two starters side by side show two wrong lines, and never the right one, as they would if one
 * lacked the bug. A set for practice is spelt anew, and has further bugs in other places.
 *
 * The last line of a dealt file says whose it is, which a cure leaves in place. */
#ifndef CLINIC_COURSE_DEAL_H
#define CLINIC_COURSE_DEAL_H

#include "clinic/course/bugs.h"

enum { DEAL_LINES = 2 }; /* that are added: an empty one, and that line */

/* The same for the same deal, on any machine. */
Starter starter_dealt(const Starter *common, Deal deal);

Starter starter_with(const Starter *common, const PoolBug *pooled); /* that one bug, among the others */

/* With only the bugs that `kept` is true for, in their order. The others get the solution's lines. */
Starter starter_keeping(const Starter *starter, const bool *kept);

/* The id as it is dealt to. For one that cannot stand in a comment, the first gives NULL and the second ends
 * the process. */
const char *deal_id(const char *id);
const char *deal_student(const char *id);

Deal deal_named_in(const char *text); /* zeroed if the text names none */
static inline bool is_dealt(Deal deal) { return deal.student || deal.practice; }
const char *without_deal_line(const char *text);

#endif
