/* marks.csv: the marks that the instructor sets, which no run overrules. In memory they are
 * {student: {exam: {"mark": number, "reason": text, "more": {heading: text}}}}. */
#ifndef CLINIC_CLASS_BOOK_BY_HAND_H
#define CLINIC_CLASS_BOOK_BY_HAND_H

#include "class/book/table.h"

/* `exams` has the exams' names as its keys. */
json_t *hand_marks_read(const char *out, const Ids *ids, json_t *exams);
void hand_marks_save(const char *out, json_t *marks);

json_t *hand_mark(const json_t *marks, const char *student, const char *exam); /* or NULL */
/* An empty `text` takes the mark away. One that is no number ends the process, with `where` as the place. */
void hand_mark_set(json_t *marks, const char *student, const char *exam, const char *text, const char *where);

#endif
