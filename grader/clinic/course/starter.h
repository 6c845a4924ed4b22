/* A lab's starter as it was handed out, and where its bugs are. A student edits the starter's files and may
 * have no solutions, so `make starters` records both in the lab's .starter.json. It holds no cure. */
#ifndef CLINIC_COURSE_STARTER_H
#define CLINIC_COURSE_STARTER_H

#include "base/finding.h"
#include "clinic/course/edits.h"
#include "clinic/judge/lab.h"

enum { HINT_STEPS = 3 };

typedef struct {
    const char *name, *text;
    Words lines;
} StarterFile;

typedef struct {
    size_t file;
    LineSpan place; /* in the starter */
    LineSpan cure;  /* the solution's lines that belong there */
    FindingKind kind;
    int line;                      /* of its finding, as in the manifest */
    const char *smallest_case;     /* that it gives a wrong answer in, or NULL */
    const char *hints[HINT_STEPS]; /* empty where they are withheld */
} Bug;

typedef struct {
    const char *folder; /* the lab's */
    LIST(StarterFile) files;
    LIST(Bug) bugs; /* in the manifest's order */
} Starter;

Starter starter_open(const char *lab_folder);

char *starter_record_path(const char *lab_folder);
/* What the record should hold, from the lab's files and its solution as they are now. */
json_t *starter_record(const char *lab_folder);

#endif
