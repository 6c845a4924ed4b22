/* For the tests of grading a class: making downloads, running the command, and reading what it wrote. */
#ifndef CLINIC_TESTS_CLASS_CLASSROOM_H
#define CLINIC_TESTS_CLASS_CLASSROOM_H

#include "clinic/course/parcel.h"
#include "tests/harness/outcome.h"

#define FILES(...) files_of((const ParcelFile[]){__VA_ARGS__, {0}})
#define TEXT(name, text) parcel_text(name, text)
/* A member that is a symbolic link. */
#define LINK(name, target) ((ParcelFile){name, target, 0, true})

Parcel files_of(const ParcelFile *files);
/* A zip or a compressed tar, as the name's ending says. */
ParcelFile packed(const char *name, Parcel files);
/* Writes the file, and returns its name. */
const char *laid(ParcelFile file);
const char *laid_folder(const char *folder, Parcel files);

/* The small lab in course/, whose cases 1 to 4 carry 10, 20, 30 and 40 points. */
const char *twice_lab(void);
/* Its student's file, which runs `statement` first and is right in the cases up to `last_right`. */
const char *twice_source(int last_right, const char *statement);

/* With the results in "out". */
#define GRADE(...) command_outcome(grade_command((const char *const[]){__VA_ARGS__, NULL}))
#define GRADE_TWICE(...) GRADE("--lab", twice_lab(), __VA_ARGS__)
Command grade_command(const char *const *arguments);

/* From out/grades.csv: "ID=MARK ID=MARK ...", and one student's notes. */
const char *marks_in(const char *column);
const char *notes_of(const char *student);
/* A column of out/upload.csv, for the rows that have a student, with "-" for an empty cell. */
const char *uploaded(const char *heading);
/* Leaves nothing in "out" but the finished checks, which save time. */
void start_another_class(void);
/* Each stored result's name, inode and time, a line each: a result that is written again has another line. */
const char *stored_results(void);

#endif
