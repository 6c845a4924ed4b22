/* The course: its labs in order, and the score of each, remembered for as long as nothing has changed. */
#ifndef CLINIC_COURSE_COURSE_H
#define CLINIC_COURSE_COURSE_H

#include "clinic/judge/lab.h"

#include <stdint.h>

/* The folders of the labs in `folder`: those that its course.txt lists, in that order, and then the others.
 */
Words labs_in(const char *folder);
Words course_labs(const char *folder); /* the same, but it fails if there is none */

/* Changes whenever the text of a student's file does, or one comes or goes. */
char *fingerprint_files(const Words *paths);

/* `seed` is used only if the lab has to be checked again. */
int course_score(const Lab *lab, uint32_t seed);

#endif
