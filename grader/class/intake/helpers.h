/* The student's own headers and sources, found in a download just as `clinic check` finds them on disk. */
#ifndef CLINIC_CLASS_INTAKE_HELPERS_H
#define CLINIC_CLASS_INTAKE_HELPERS_H

#include "class/intake/student.h"
#include "clinic/course/parcel.h"

typedef struct {
    const char *name; /* within the answer's folder */
    const Sent *sent; /* it has no bytes if it was sent but not read */
} Helper;

typedef LIST(Helper) Helpers;

/* `chosen` holds the lab's own files, and `anchor` is the first of them as it was sent. */
Helpers helpers_beside(const Student *student, const Sent *anchor, const char *lab_folder,
                       const Parcel *chosen);

#endif
