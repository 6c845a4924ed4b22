/* What a student gets of a lab. */
#ifndef CLINIC_COURSE_LABS_H
#define CLINIC_COURSE_LABS_H

#include "clinic/course/placing.h"

typedef struct {
    int hint_steps; /* of each series. With none, nothing says where the bugs are */
    bool is_blank;
} Handing;

/* All but the student's files. */
void place_given_files(Placing *placing, const char *lab_folder, Handing handing);

/* The starter as it is dealt to the folder's student, whatever the lab's own folder holds now. */
void place_starter(Placing *placing, const char *lab_folder, Handing handing);

#endif
