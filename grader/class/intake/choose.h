/* Picks a lab's files out of all that a student sent. Where two could be meant, it says so and picks none. */
#ifndef CLINIC_CLASS_INTAKE_CHOOSE_H
#define CLINIC_CLASS_INTAKE_CHOOSE_H

#include "class/intake/student.h"
#include "clinic/course/bugs.h"
#include "clinic/course/parcel.h"

typedef struct {
    const char *name, *folder;
    Starter common; /* which a student's own is dealt from */
    Parcel starter;
    Words given; /* the names of its other files */
    bool graded; /* in this run */
} CourseLab;

typedef LIST(CourseLab) Course;

typedef struct {
    Parcel files;          /* all of the lab's, then the student's further ones; or none */
    const char *problem;   /* why there are none; NULL if nothing at all was sent */
    const char *note;      /* or NULL */
    const char *diagnosis; /* or NULL */
    Arrival arrival;       /* of the last of the files */
    bool is_starter;
    bool is_absent; /* the problem is only that other files were sent */
} Choice;

/* Every lab of the kit. Those in `names` are graded, and may be folders elsewhere. */
Course course_open(const Words *names);
Words course_graded_labs(const Course *course);
Words course_file_names(const Course *course);
/* With no lab named: grades those that somebody has plainly worked on. */
void course_infer(Course *course, const Students *students);

Choice choose_files(const Course *course, const CourseLab *lab, const Student *student);

#endif
