/* A lab as it was handed out, which is what work is graded in: the starter, the manifest, the driver and the
 * suite or else a whole program's given files and those of its cases, and the headers that any of these
 * include. Nothing else in the lab's folder is there. */
#ifndef CLINIC_COURSE_GIVEN_H
#define CLINIC_COURSE_GIVEN_H

#include "clinic/course/parcel.h"
#include "clinic/judge/manifest.h"
#include "clinic/judge/student_files.h"
#include "clinic/system/process.h"

/* The student's files as they began. */
Parcel starter_files(const char *lab_folder);

/* The files of a student's folder that are graded: first the starter's, then any headers and sources of
 * their own that those need. */
Words answer_names(const char *lab_folder, const StudentFolder *folder);

/* For the instructor, whose copy of the lab is the right one. The starter's files come first. A reference
 * program stays behind, and what it printed goes in its place. The last two have no hints, and a record of
 * the starter. */
Parcel given_with_hints(const char *lab_folder, int hint_steps);
Parcel given_files(const char *lab_folder);
Parcel given_with_cases(const char *lab_folder, const char *path,
                        json_t *cases); /* as for manifest_read_cases */

/* Adds the files of a whole program's cases. One that had no expected output gets a file of it, in its JSON
 * too. */
void add_case_files(Parcel *files, const char *lab_folder, const LabCases *cases);

/* For a student, who may have changed more than their own files. The originals come from an installed kit or
 * a release, or else from git. `changed` gets the paths of those that differ. */
Parcel given_originals(const char *lab_folder, Words *changed);
Words changed_common_files(void);

#endif
