/* Who sent what, and when, whichever platform it came from. */
#ifndef CLINIC_CLASS_INTAKE_STUDENT_H
#define CLINIC_CLASS_INTAKE_STUDENT_H

#include "class/intake/unpack.h"
#include "system/process.h"

#include <stdint.h>

typedef enum { LAYOUT_FOLDERS, LAYOUT_CANVAS, LAYOUT_MOODLE, LAYOUT_BLACKBOARD, LAYOUT_GRADESCOPE } Layout;

/* Canvas says only whether work was late, and others only when it came. */
typedef struct {
    time_t time; /* 0 if it is not known */
    enum { FLAG_NONE, FLAG_ON_TIME, FLAG_LATE } flag;
} Arrival;

typedef struct {
    Item item;          /* with its path as the student gave it */
    const char *upload; /* the first part of that path */
    int64_t order;      /* higher for a later upload */
    Arrival arrival;
} Sent;

typedef struct {
    const char *id, *name; /* the name may be empty */
    const char *email;     /* or NULL */
    LIST(Sent) sent;
} Student;

typedef struct {
    Layout layout;
    LIST(Student) students;
    Words strays; /* what belongs to nobody */
} Download;

#endif
