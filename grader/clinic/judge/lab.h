/* A lab, as its folder describes it: driver.c, suite.c, the student's files, and the manifest lab.json:
 *
 *     format     1
 *     title
 *     files      the student's files
 *     settings   see clinic/judge/conditions.c; they hold in every case; optional
 *     sharing_bytes   for a lab in which the student shares the work: see Sharing below; optional
 *     cases      smallest first, each with
 *         name, ranks, points    the points add up to 100
 *         input                  an object that the suite draws the input from
 *         kernel_bytes           turns on the method check: the least that honest kernels read; optional
 *         operations             the least arithmetic that they do; optional
 *         thread_operations      the most of it that one thread may do; optional
 *         settings               optional
 *     bugs       in the order of the starter's hunks against the solution, each with
 *         kind, line             the first finding when this bug is alone. The line is the starter's, and is
 *                                left out where the finding has none
 *         case                   for a wrong answer, the case that the report shows; optional
 *         hints                  three: the idea, the place, nearly the fix
 *     tune       the cases and budgets of its tune stage (see clinic/judge/stage.h); optional
 */
#ifndef CLINIC_JUDGE_LAB_H
#define CLINIC_JUDGE_LAB_H

#include "base/protocol.h"
#include "clinic/build/build.h"

/* Marks a folder that `clinic init` laid out. See clinic/course/placing.h. */
#define LAYOUT_RECORD ".layout.json"

enum { LAB_POINTS = 100 };

/* Sharing is judged only on three ranks or more, since one may only direct the others, and only on an input
 * that is large enough to cut into tasks of any sensible size. */
typedef enum {
    SHARING_UNJUDGED,
    SHARING_BY_DRIVER, /* the ranks must do like amounts. A lab with no sharing_bytes asks it of its largest
                          case */
    SHARING_BY_STUDENT /* each must also do a part of its own, and it must be used. From sharing_bytes on */
} Sharing;

typedef struct {
    const char *name;
    const char *where; /* begins an error in it: its file, number and name */
    int ranks, points;
    int seconds; /* of CPU time for a rank, or 0 for the usual limit */
    json_int_t kernel_bytes, operations, thread_operations;
    Sharing sharing;
    json_t *input;
    Settings settings; /* the lab's, and then its own */
} LabCase;

typedef struct {
    const char *name, *title, *folder;
    Words student_files;   /* absolute and without links; first those that the manifest names */
    Words student_sources; /* those of them that are compiled */
    bool has_extra_files;  /* of the student's, besides those that the manifest names */
    LIST(LabCase) cases;
    json_t *settings, *tune;    /* from the manifest, or NULL */
    double started_at, stop_at; /* by seconds_now: when a check must give its verdict, or 0 for never */
} Lab;

/* `name` is a lab in the kit or a path to a lab's folder. `source` is the folder with the student's files, or
 * NULL for the lab's own. */
Lab lab_open(const char *name, const char *source);
const char *lab_find_folder(const char *name);
/* The lab's place in another folder of its kit: "solutions" gives KIT/solutions/LAB. For a lab that `clinic
 * init` laid out, the kit is this one. */
char *lab_counterpart(const char *lab_folder, const char *kit_folder);
json_t *lab_read_manifest(const char *path);
/* Adds cases as a manifest has them. `path` is the file that any error names. */
void lab_read_cases(Lab *lab, const char *path, const json_t *cases);
/* Gives a case the lab's settings and then its own, and checks all of it but the keys of its input, which
 * only the suite knows. `where` gives its file and number. */
void lab_settle_case(const Lab *lab, LabCase *lab_case, json_t *settings, const char *where);
Build lab_build(const Lab *lab, Backend backend);

#endif
