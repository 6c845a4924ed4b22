/* The parts of a manifest that belong to a lab which is a whole program: one with its own main, and no driver
 * or suite. handouts/your-own-course.md describes their keys. */
#ifndef CLINIC_JUDGE_WHOLE_PROGRAM_H
#define CLINIC_JUDGE_WHOLE_PROGRAM_H

#include "clinic/build/flags.h"
#include "clinic/judge/output.h"

#include <jansson.h>

typedef struct {
    const char *name, *path; /* as the manifest and the program know it, and where it is. NULL for no file */
} LabFile;
typedef LIST(LabFile) LabFiles;

typedef struct {
    LabFiles given;     /* the lab's own sources, headers and pages */
    LabFiles reference; /* takes the place of the student's files, where a case has no expected output */
    UserFlags flags;
    json_t *defaults; /* for every case */
} WholeProgram;

typedef struct {
    Words arguments;
    LabFile input;      /* for stdin */
    LabFiles files;     /* for its working folder */
    const char *output; /* the file that it writes there, or NULL for stdout */
    LabFile expected;
    OutputRules rules;
    bool states_order; /* whether the manifest gives "any_order" */
    int seconds;       /* 0 for the usual limits */
    json_t *written;   /* the case in its manifest */
} ProgramCase;

/* `path` is the manifest's. */
WholeProgram *whole_program_read(const char *path, json_t *manifest);

/* Takes the keys that it knows out of `keys`, which is a copy of the case `written`. Files are looked for in
 * `folders`, in turn. */
ProgramCase *program_case_read(json_t *written, json_t *keys, const Words *folders, const char *where);

/* What a report shows of it. */
json_t *program_case_summary(const ProgramCase *program_case);

/* Keeps a file from the program, although its arguments name it. */
void program_case_withhold(ProgramCase *program_case, const char *path);

void program_case_set_expected(const ProgramCase *program_case, const char *name); /* in `written` */
void program_case_allow_any_order(ProgramCase *program_case);                      /* there too */

#endif
