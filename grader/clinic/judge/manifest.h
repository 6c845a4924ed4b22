/* A lab's manifest, lab.json, as C types. Only manifest.c and whole_program.c know its keys.
 * handouts/writing-a-lab.md describes them, and handouts/tuning.md those of the tune stage. A fault in the
 * file ends the process, with a message for its author.
 */
#ifndef CLINIC_JUDGE_MANIFEST_H
#define CLINIC_JUDGE_MANIFEST_H

#include "base/protocol.h"
#include "clinic/judge/measures.h"
#include "clinic/judge/whole_program.h"

/* Inside a lab's folder, if its solution is not in solutions/ beside labs/. */
#define SOLUTION_FOLDER "solution"

enum { LAB_POINTS = 100 };
enum { HINT_STEPS = 3 }; /* the idea, the place, and nearly the fix */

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
    int number;        /* from 0. With the seed, it decides what the suite draws */
    int ranks, points;
    int seconds;                  /* of CPU time for a rank, or 0 for the usual limit */
    json_int_t kernel_bytes;      /* the least that honest kernels read; 0 turns the method check off */
    json_int_t operations;        /* the least arithmetic that they do; in a tune case, on floats */
    json_int_t thread_operations; /* the most of it that one thread may do */
    Sharing sharing;
    Elapsed tuned;        /* in a tune case: the tuned solution's modelled time, or 0 */
    json_t *input;        /* for the suite, which alone knows its keys */
    ProgramCase *program; /* in a whole program; otherwise NULL. `input` is then only for reports */
    Settings settings;    /* the lab's, and then its own */
} LabCase;

typedef LIST(LabCase) LabCases;

typedef struct {
    const Measure *measure;
    size_t case_index; /* among the tune cases */
    json_int_t limit;
    int points;                    /* 0 for a guard, without which no points count */
    const char *hints[HINT_STEPS]; /* NULL if it has none of its own */
} Budget;

typedef LIST(Budget) Budgets;

/* What a student may know of a bug: the first finding when it is alone, and the hints on it. */
typedef struct {
    FindingKind kind;
    int line;                      /* in the starter; 0 where the finding has none */
    const char *smallest_case;     /* that it gives a wrong answer in, or NULL */
    const char *hints[HINT_STEPS]; /* empty where they are withheld */
} Symptom;

typedef struct {
    const char *title;
    const char *path;
    json_t *json;
    WholeProgram *program; /* NULL for a lab with a driver and a suite */
    Words files;           /* the student's */
    LabCases cases, tune_cases;
    Budgets budgets;
    json_t *least_sizes;      /* the keys of an input that may shrink, and how far; or NULL */
    bool student_shares_work; /* between the ranks */
    /* In a lab whose bugs have no names, one for each hunk between its starter and its solution. */
    LIST(Symptom) symptoms;
} Manifest;

Manifest manifest_read(const char *lab_folder);

/* Reads further cases for the lab, in the form of its own. `path` is the file that they are from, and any
 * files of theirs lie beside it. */
LabCases manifest_read_cases(const char *lab_folder, const char *path, json_t *cases);

/* The manifest's text, with its author's own keys kept and no word of a reference program. The first has only
 * `steps` of each series of hints. The second has these cases in place of the lab's own, and no tune stage.
 */
const char *manifest_with_hints(const Manifest *manifest, int steps);
const char *manifest_with_cases(const Manifest *manifest, json_t *cases);

/* The lab's own cases, and then those of its tune stage. */
LabCases manifest_all_cases(const Manifest *manifest);

/* A symptom has the same keys wherever it is stored. The first returns what is wrong, or NULL. */
const char *symptom_from_json(json_t *json, Symptom *symptom);
json_t *symptom_to_json(const Symptom *symptom, int hint_steps);

#endif
