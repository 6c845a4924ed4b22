/* Marks that the instructor sets. They live in marks.csv, which no run overrules. A mark typed into
 * grades.csv is moved there before that file is written again, so it is just as safe. */
#ifndef CLINIC_CLASS_BOOK_BY_HAND_H
#define CLINIC_CLASS_BOOK_BY_HAND_H

#include <jansson.h>

/* {student: {exam: {"mark": number, "reason": text}}} */
json_t *hand_marks_read(const char *out);

/* Writes grades.csv, and remembers what it held. Call hand_marks_read first. */
void save_grades_file(const char *out, const char *text);

#endif
