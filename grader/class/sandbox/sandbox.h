/* Runs one task of the warden behind walls. There are two: the outer keeps the judge from the machine, and a
 * cell inside it (clinic/system/cell.h) keeps the submission from the judge, as it is compiled and as it
 * runs. */
#ifndef CLINIC_CLASS_SANDBOX_SANDBOX_H
#define CLINIC_CLASS_SANDBOX_SANDBOX_H

#include "class/sandbox/warden.h"
#include "clinic/build/toolchain.h"

#include <jansson.h>
#include <stdint.h>

typedef enum {
    WALLS_BUBBLEWRAP,
    WALLS_USER, /* in a container of its own, as on Gradescope: only the cell, made of a user's rights */
    WALLS_NONE,
} Walls;

enum { USUAL_COMPILE_SECONDS = 120 };

typedef struct {
    Walls walls;
    Backend backend;
    uint32_t seed;
    int compile_seconds;
    Words shared, hidden; /* as in view.h */
} Sandbox;

typedef struct {
    const char *name;
    const char *lab, *source, *cache; /* folders, where the task has them */
    bool tune;
    int stop_after; /* seconds of the clock after which no case runs, or 0 */
} Task;

/* The warden's outcome. If there is none, that is a fault of the grader, and the outcome says so. */
json_t *sandbox_run(const Sandbox *sandbox, const Task *task);
/* Ends the process, with the reason, if the walls cannot be put up on this machine. */
void sandbox_require(const Sandbox *sandbox);

#endif
