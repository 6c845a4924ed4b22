/* Tells from the names in a download which platform made it, and sorts its files by student. */
#ifndef CLINIC_CLASS_INTAKE_LAYOUT_H
#define CLINIC_CLASS_INTAKE_LAYOUT_H

#include "class/intake/student.h"

/* Only files whose names are like one of `file_names` are kept in memory. */
Download download_open(const char *path, const char *skipped_folder, const Words *file_names);
/* A folder that holds one student's files. */
Student student_open(const char *folder, const Words *file_names);
const char *layout_name(Layout layout);

#endif
