/* What a student gets of a lab. */
#ifndef CLINIC_COURSE_LABS_H
#define CLINIC_COURSE_LABS_H

#include "clinic/course/placing.h"

/* All but the student's files. Of each series of hints the first `hint_steps` are kept, and the others become
 * empty. */
void place_given_files(Placing *placing, const char *lab_folder, int hint_steps);
/* The starter as it began, whatever the lab's folder holds now. */
void place_starter(Placing *placing, const char *lab_folder);

#endif
