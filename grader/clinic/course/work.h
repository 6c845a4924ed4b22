/* A student's work on a lab: their files beside the starter. Whatever changes the files keeps a copy first.
 */
#ifndef CLINIC_COURSE_WORK_H
#define CLINIC_COURSE_WORK_H

#include "clinic/course/starter.h"

typedef struct {
    Starter starter;
    const char *folder; /* of the student's files */
} StudentWork;

/* The arguments are those of lab_open, but the student's files may be missing. The starter is the one that
 * was dealt. */
StudentWork work_open(const char *lab, const char *source);
const char *work_student(const StudentWork *work); /* whose folder it is, or NULL */

char *work_path(const StudentWork *work, size_t file);
/* What the student has changed in a file, apart from its spacing. */
Edits work_edits(const StudentWork *work, size_t file);
/* Whether every file is there and has the starter's lines. */
bool work_is_starter(const StudentWork *work);

/* Copies the files into a new folder, saved/N, and returns it; NULL if there was no file to copy. */
const char *work_keep_copy(const StudentWork *work);
/* The file has its old text or all of the new, whatever happens meanwhile. */
void work_write(const StudentWork *work, size_t file, const char *text);

/* Counts one more hint on a subject, up to HINT_STEPS, and returns how many had been given before. */
int work_take_hint(const StudentWork *work, const char *subject);
/* The cases that passed at the last call and are not among `passing` now. */
Words work_note_passes(const StudentWork *work, const Words *passing);
void work_forget_hints(const StudentWork *work);

#endif
