#include "clinic/cli/class_options.h"

#include "base/memory.h"

#include <stdio.h>

#define KEPT LASTS_FOR_THE_RESULTS

static const Option grade_options[] = {
    {"out", TAKES_TEXT, "DIR", "for the results; use the same one again to resume, regrade or add work",
     LASTS_ONCE},
    {"lab", TAKES_TEXTS, "LAB", "a lab's name or folder; without it, those that students have worked on",
     KEPT},
    {"tune", TAKES_NOTHING, "", "also grade the tune stage, in a column LAB-tune", KEPT},
    {"weights", TAKES_TEXT, "PART=N,...", "what each part counts for, as in check=70,tune=10,diagnosis=20",
     KEPT},
    {"rubric", TAKES_PATH, "CSV", "the criteria that diagnoses are marked by, and their points", KEPT},
    {"roster", TAKES_PATH, "CSV", "your export of the gradebook, which comes back as upload.csv", KEPT},
    {"column", TAKES_TEXTS, "[LAB=]HEADING", "the roster's column for a lab's grades, or for their mean",
     KEPT},
    {"points", TAKES_TEXTS, "[LAB=]N", "what that column is out of, where the roster does not say", KEPT},
    {"heading", TAKES_TEXTS, "ROLE=HEADING", "names a column in another language, as in name=Nom", KEPT},
    {"groups", TAKES_PATH, "CSV", "who is in which group, where the roster does not say", KEPT},
    {"replace", TAKES_TEXTS, "ID|all", "replace the mark that the roster already has", LASTS_ONCE},
    {"keep", TAKES_TEXTS, "ID|all", "keep that mark, and ask no more", LASTS_ONCE},
    {"deadline", TAKES_TEXT, "TIME", "such as \"2030-03-31 23:59\"; extensions go in the roster", KEPT},
    {"late-penalty", TAKES_TEXT, "P", "10% of the score, 10 points, 10%/day or 10/day", KEPT},
    {"file-times", TAKES_NOTHING, "", "take a file's own time as when it was handed in", KEPT},
    {"private", TAKES_PATH, "JSON", "further cases, which students never see", KEPT},
    {"highest-mark", TAKES_TEXT, "N", "the most that may be set by hand (100)", KEPT},
    {"student", TAKES_TEXT, "ID", "check this student again; SUBMISSIONS may be their file alone",
     LASTS_ONCE},
    {"forget", TAKES_TEXTS, "ID", "drop the work that earlier runs took in for this student", LASTS_ONCE},
    {"unset", TAKES_TEXTS, "OPTION", "drop an option that an earlier run gave, as in --unset deadline",
     LASTS_ONCE},
    {"seed", TAKES_TEXT, "N", "for the inputs; by default drawn once", KEPT},
    {"backend", TAKES_TEXT, "sim|gpu", "what runs the kernels", KEPT},
    {"jobs", TAKES_TEXT, "N", "checks at once; by default one for each core", LASTS_FOR_A_RERUN},
    {"slurm", TAKES_NOTHING, "", "do the checks as a Slurm job array", LASTS_FOR_A_RERUN},
    {"sbatch", TAKES_TEXTS, "OPTION", "passed on to sbatch, as in --sbatch=--partition=short",
     LASTS_FOR_A_RERUN},
    {"compile-seconds", TAKES_TEXT, "N", "CPU time that a compiler may take (120)", KEPT},
    {"share", TAKES_PATHS, "DIR", "a further folder of the toolchain, for the sandbox to show", KEPT},
    {"no-sandbox", TAKES_NOTHING, "", "run students' code with your own rights", LASTS_FOR_A_RERUN},
    {0}};

const Syntax grade_syntax = {
    "clinic grade [SUBMISSIONS] --out DIR [OPTION]...\n"
    "Grades a download from Canvas, Moodle, Blackboard, Brightspace, Gradescope or GitHub Classroom, or a\n"
    "folder with one folder for each student. DIR keeps the work and the options for later runs.\n"
    "The manual is handouts/grading.md.\n",
    grade_options};

static const Option package_options[] = {
    {"out", TAKES_TEXT, "FILE", "the zip; by default LAB-autograder.zip, or LAB-PLATFORM.zip (also -o)",
     LASTS_ONCE},
    {"tune", TAKES_NOTHING, "", "also grade the tune stage, for 100 points more", LASTS_ONCE},
    {"private", TAKES_PATH, "JSON", "further cases, whose results show once grades are published",
     LASTS_ONCE},
    {"seed", TAKES_TEXT, "N", "the same inputs for every submission; by default fresh ones", LASTS_ONCE},
    {"timeout", TAKES_TEXT, "MINUTES", "the grader's timeout, if it is not 10", LASTS_ONCE},
    {"image", TAKES_TEXT, "NAME", "for PrairieLearn: the image that you build from its Dockerfile",
     LASTS_ONCE},
    {0}};

const Syntax package_syntax = {
    "clinic package gradescope|classroom|autolab|prairielearn LAB|FOLDER [OPTION]...\n"
    "Writes a grader for that platform. The manual is handouts/platforms.md.\n",
    package_options};

void syntax_print(const Syntax *syntax) {
    printf("%s\n", syntax->usage);
    for (const Option *option = syntax->options; option->name; option++)
        printf("  %-26s %s\n", format_text("--%s %s", option->name, option->value), option->help);
}
