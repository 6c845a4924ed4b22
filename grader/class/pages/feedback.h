/* The students' reports in one archive, named so that Moodle or Canvas gives each to its student. */
#ifndef CLINIC_CLASS_PAGES_FEEDBACK_H
#define CLINIC_CLASS_PAGES_FEEDBACK_H

#include "class/book/book.h"

#define MOODLE_FEEDBACK "feedback-moodle.zip"
#define CANVAS_FEEDBACK "feedback-canvas.zip"

/* For whichever of the two the work came from, and those who have a mark. The reports must be written
 * already. */
void write_feedback_archives(const Book *book, const char *out);

#endif
