/* A lab: a folder with the manifest and, unless it is a whole program, driver.c and suite.c; together with
 * one student's files. */
#ifndef CLINIC_JUDGE_LAB_H
#define CLINIC_JUDGE_LAB_H

#include "clinic/build/build.h"
#include "clinic/judge/manifest.h"

/* Marks a folder that `clinic init` laid out. See clinic/course/placing.h. */
#define LAYOUT_RECORD ".layout.json"
/* Marks a lab that was handed out. See clinic/course/starter.h. */
#define STARTER_RECORD ".starter.json"
/* Beside labs/: the given files as they were handed out, where no installed kit has them. */
#define ORIGINALS_FOLDER ".given"

typedef struct {
    const char *name, *folder;
    Manifest manifest;
    Words student_files;        /* absolute and without links; first those that the manifest names */
    Words student_sources;      /* those of them that are compiled */
    bool has_extra_files;       /* of the student's, besides those that the manifest names */
    LabCases cases;             /* those to run: the manifest's, unless the caller has put others here */
    bool shrinks;               /* whether a failing case is tried at smaller sizes */
    double started_at, stop_at; /* by seconds_now: when a check must give its verdict, or 0 for never */
} Lab;

/* `name` is a lab in the kit or a path to a lab's folder. `source` is the folder with the student's files, or
 * NULL for the lab's own. */
Lab lab_open(const char *name, const char *source);
const char *lab_find_folder(const char *name);
bool lab_is_the_kits(const char *lab_folder);
/* The lab's place in another folder of its kit: "solutions" gives KIT/solutions/LAB. For one of this kit's
 * that `clinic init` laid out, the kit is this one. */
char *lab_counterpart(const char *lab_folder, const char *kit_folder);
char *lab_solution(const char *lab_folder); /* where it would be: the folder may not exist */
/* The first is for grading. The second is for a program that a person runs, and may have the suite in it. */
Build lab_build(const Lab *lab, Backend backend);
Build lab_program_build(const Lab *lab, Backend backend);

#endif
