/* Which files in a folder are the student's answer to a lab: those that its manifest names, what they
 * include, and each further source that defines something which they lack. Any other file is passed over, so
 * a backup or a scratch program does no harm. `check`, `submit` and `grade` all go by this one rule. */
#ifndef CLINIC_JUDGE_STUDENT_FILES_H
#define CLINIC_JUDGE_STUDENT_FILES_H

#include "base/words.h"

typedef struct {
    Words all;      /* first those that the manifest names, in its order */
    Words compiled; /* the sources among them, less those that another includes */
    Words absent;   /* included, and not in the folder: most are the system's */
} StudentFiles;

/* A student's folder, on disk or in a download. Names are relative to it. */
typedef struct {
    const char *(*read)(const void *subject, const char *name); /* NULL if there is no such file */
    Words (*list)(const void *subject, const char *folder);     /* the bare names in it; "" is the top */
    const void *subject;
} StudentFolder;

/* `named` are the names that the lab's manifest lists. The result has names within `folder`. */
StudentFiles student_files_choose(const char *lab_folder, const Words *named, const StudentFolder *folder);
StudentFolder student_folder_on_disk(const char *path);

/* `source` is the folder with the student's files, or NULL for the lab's own. The paths are absolute and
 * without links. */
StudentFiles student_files_find(const char *lab_folder, const Words *named, const char *source);

/* The lab's driver, suite and benchmark, or a whole program's given files; and the files of its folder that
 * they include. */
Words lab_given_names(const char *lab_folder, const Words *named);

#endif
