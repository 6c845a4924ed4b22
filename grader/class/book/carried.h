/* Version 1.0 kept marks, but not the work that they were for. Where its download is no longer at hand, those
 * marks are carried on as they are: {student: {"name": text, "marks": {exam: number}}}. */
#ifndef CLINIC_CLASS_BOOK_CARRIED_H
#define CLINIC_CLASS_BOOK_CARRIED_H

#include "class/intake/student.h"

#include <jansson.h>

/* From results that only version 1.0 has written. `at_hand` is what is left of its download. */
json_t *carried_take_over(const char *out, const Students *at_hand);
json_t *carried_read(const char *store);
void carried_save(const char *store, const json_t *carried);

#endif
