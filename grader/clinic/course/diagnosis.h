/* The student's own account of each bug, which goes to the marker with the code. */
#ifndef CLINIC_COURSE_DIAGNOSIS_H
#define CLINIC_COURSE_DIAGNOSIS_H

#include <stdbool.h>

/* A heading for each of the lab's bugs, with questions under it. */
const char *diagnosis_form(const char *lab_folder);
/* Whether the text says anything that the empty form does not. */
bool diagnosis_is_written(const char *text, const char *form);

#endif
