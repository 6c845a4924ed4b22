/* Finds a lab's starter, which hint, skip, reset and blank work from. The files in the lab's folder will not
 * do, since the student edits them. Where the solution is beside the lab, the starter is made from it
 * (bugs.h). A lab that is handed out has a record instead, .starter.json, which holds no cure. An
 * instructor's own lab may have neither, and its files are then the starter. */
#ifndef CLINIC_COURSE_STARTER_H
#define CLINIC_COURSE_STARTER_H

#include "clinic/course/bugs.h"
#include "clinic/judge/lab.h"

Starter starter_open(const char *lab_folder); /* the common one: see deal.h */
/* Whether the lab's own kit has a bugs.json for it. */
bool has_named_bugs(const char *lab_folder);

/* The record's text, with `hint_steps` of each series of hints. With none, it does not say where the bugs
 * are. */
const char *starter_record(const Starter *starter, int hint_steps);

/* For a lab that has no bugs.json, and lists symptoms in its manifest instead: takes the files in its folder
 * as the starter, and each hunk between them and the solution as the next bug. */
Starter starter_from_hunks(const char *lab_folder);

/* With every function empty, and so with no bugs. */
Starter starter_blank(const Starter *starter);

/* The same deal from the kit's own lab, if that has its solution, and otherwise `starter` itself. */
Starter starter_in_full(const Starter *starter);

/* A bug of a lab that was handed out, with its name, title and explanation from the kit's solutions if they
 * have it.
 */
Bug bug_in_full(const Starter *starter, const Bug *bug);

#endif
