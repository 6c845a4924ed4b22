/* Tells from the names in a download which platform made it, and sorts its files by student. */
#ifndef CLINIC_CLASS_INTAKE_LAYOUT_H
#define CLINIC_CLASS_INTAKE_LAYOUT_H

#include "class/intake/student.h"

/* Only files that are named like one of `file_names`, or may hold code, are kept in memory. */
Download download_open(const char *path, const char *skipped_folder, const Words *file_names);
/* One student's folder, archive or bare file. */
Student student_open(const char *path, const Words *file_names);
int64_t canvas_attachment(const Sent *sent); /* its id there, or 0 */

const char *layout_name(DownloadLayout layout);

#endif
