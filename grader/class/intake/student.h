/* Who sent what, and when, whichever platform it came from. */
#ifndef CLINIC_CLASS_INTAKE_STUDENT_H
#define CLINIC_CLASS_INTAKE_STUDENT_H

#include "class/intake/unpack.h"
#include "clinic/system/process.h"

#include <stdint.h>

/* The store keeps these by number. */
typedef enum {
    LAYOUT_FOLDERS,
    LAYOUT_CANVAS,
    LAYOUT_MOODLE,
    LAYOUT_BLACKBOARD,
    LAYOUT_GRADESCOPE,
    LAYOUT_BRIGHTSPACE,
    LAYOUT_ONE_STUDENT, /* the instructor has said whose it is */
} DownloadLayout;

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

/* Whoever a download names as the sender. It may be a team: only the roster can tell. */
typedef struct {
    const char *id, *name; /* the name may be empty */
    const char *other_id;  /* such as an email address; or NULL */
    const char
        *shared_start; /* of Blackboard's names, where no receipt says that the id begins after it; or NULL */
    bool is_anonymous;
    DownloadLayout layout;
    const char *origin;     /* the path of the download */
    bool is_withdrawn;      /* the download at that path no longer has it */
    Words labs;             /* that it has been graded for; empty if that is not known */
    bool is_given_now;      /* in this run, whose labs are still to be added */
    bool is_for_other_labs; /* than this run's */
    LIST(Sent) sent;
} Student;

typedef LIST(Student) Students;

typedef struct {
    DownloadLayout layout;
    Students students;
    Words strays; /* what belongs to nobody */
} Download;

#endif
