/* What a student gets of the handouts: all but the pages of labs that are left out, and those that
 * handouts/instructors-only.txt lists. No link is left that leads to one of those. */
#ifndef CLINIC_COURSE_PAGES_H
#define CLINIC_COURSE_PAGES_H

#include "clinic/course/placing.h"

/* `left_out` holds the names of labs. */
void place_handouts(Placing *placing, const Words *left_out);

#endif
