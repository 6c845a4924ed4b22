/* Which files in a folder are the student's answer to a lab. */
#ifndef CLINIC_JUDGE_STUDENT_FILES_H
#define CLINIC_JUDGE_STUDENT_FILES_H

#include "base/words.h"

/* `named` are the names that the lab's manifest lists. `source` is the folder with the student's files, or
 * NULL for the lab's own. The paths are absolute and without links. */
Words student_files_find(const char *lab_folder, const Words *named, const char *source);

#endif
