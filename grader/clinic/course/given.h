/* A lab as it was handed out, which is what work is graded in: the manifest, the driver, the suite, the
 * starter, and the headers that those include. Nothing else in the lab's folder is there. */
#ifndef CLINIC_COURSE_GIVEN_H
#define CLINIC_COURSE_GIVEN_H

#include "clinic/course/parcel.h"
#include "clinic/judge/student_files.h"
#include "clinic/system/process.h"

/* The student's files as they began. */
Parcel starter_files(const char *lab_folder);

/* The files of a student's folder that are graded: first the starter's, then any headers and sources of
 * their own that those need. */
Words answer_names(const char *lab_folder, const StudentFolder *folder);

/* For the instructor, whose copy of the lab is the right one. */
Parcel given_files(const char *lab_folder);

/* For a student, who may have changed more than their own files. The originals come from an installed kit or
 * a release, or else from git. `changed` gets the paths of those that differ. */
Parcel given_originals(const char *lab_folder, Words *changed);
Words changed_common_files(void);

#endif
