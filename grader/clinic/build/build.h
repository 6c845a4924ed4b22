/* Turns source files into a program for one back end, or into findings that say why not. */
#ifndef CLINIC_BUILD_BUILD_H
#define CLINIC_BUILD_BUILD_H

#include "base/finding.h"
#include "clinic/build/flags.h"
#include "clinic/build/toolchain.h"

/* What a program may call on. */
typedef struct {
    bool clock, nccl;
} ProgramUses;

typedef struct {
    Backend backend;
    bool plain;          /* an optimized program for NVIDIA's runtime, with nothing of the grader in it */
    Words sources;       /* absolute and without links */
    Words flags;         /* -I and -D */
    UserFlags asked;     /* on the command line of `run`, or in a manifest */
    Words student_files; /* in a lab: those whose code must not get around the checks (see checks_off.h) */
    const char *lab_folder;
    Words withheld; /* its files that give answers away, which code in a jail must not include */
    Words link_flags;
    bool zero_locals;   /* in place of the pattern that shows an unset one (see rank/host/unset.h) */
    ProgramUses *uses;  /* is filled in, if it is not NULL */
    Findings *warnings; /* gains the compilers', if it is not NULL */
    const char *suite;  /* a lab's suite.c, to be linked in if the program calls on it; never for grading */
    /* If it is not NULL, it is called once while the compilers run. It must launch no ranks, since the end of
     * a launch ends every child of ours. */
    void (*meanwhile)(void *subject);
    void *subject;
} Build;

/* The program, in a scratch folder, or NULL after adding build-error or checks-off findings. */
const char *build_program(const Build *build, Findings *errors);

/* Compiles all but the student's files into the cache. */
void build_given_files(const Build *build);

/* A lab's Check suite as a program. It is the kit's own code, so an error in it ends the process. */
const char *build_suite(const char *source);

bool is_source_file(const char *path);
bool is_code_file(const char *path); /* a source or a header */

/* What a checked program is linked with, after its own objects. */
void add_checked_libraries(Words *words, Backend backend);

#endif
