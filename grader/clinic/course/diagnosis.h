/* The student's own account of each bug, which goes to the marker with the code. */
#ifndef CLINIC_COURSE_DIAGNOSIS_H
#define CLINIC_COURSE_DIAGNOSIS_H

#include <stdbool.h>
#include <stddef.h>

size_t bugs_to_diagnose(const char *lab_folder);

/* A heading for each of the lab's bugs, with questions under it. A lab with none asks about the program. */
const char *diagnosis_form(const char *lab_folder);
/* Whether the text says anything that the empty form does not. */
bool diagnosis_is_written(const char *text, const char *form);

#endif
