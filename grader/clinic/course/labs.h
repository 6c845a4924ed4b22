/* What a student gets of a lab. */
#ifndef CLINIC_COURSE_LABS_H
#define CLINIC_COURSE_LABS_H

#include "clinic/course/placing.h"

/* All but the student's files. The manifest keeps the first `hint_steps` of each series of hints, and the
 * others become empty. */
void place_given_files(Placing *placing, const char *lab_folder, int hint_steps);
/* From the lab's record, whatever its folder holds now. */
void place_starter(Placing *placing, const char *lab_folder);

#endif
