/* Runs one task of the sandbox's init behind walls. There are two: the outer keeps the judge from the
 * machine, and a jail inside it (clinic/system/jail.h) keeps the submission from the judge, as it is compiled
 * and as it runs. */
#ifndef CLINIC_CLASS_SANDBOX_SANDBOX_H
#define CLINIC_CLASS_SANDBOX_SANDBOX_H

#include "class/sandbox/init.h"
#include "class/sandbox/task.h"

typedef enum {
    WALLS_BUBBLEWRAP,
    WALLS_USER, /* in a container of its own, as on Gradescope: only the jail, made of a user's rights */
    WALLS_NONE,
    WALLS_LANDLOCK, /* in a container of its own, and not as root, as on Autolab: only the jail */
} Walls;

enum { USUAL_COMPILE_SECONDS = 120 };

typedef struct {
    Walls walls;
    Backend backend;
    uint32_t seed;
    int compile_seconds;
    Words shared, hidden; /* as in view.h */
} Sandbox;

/* If the sandbox's init says nothing, that is a fault of the grader. */
Ending sandbox_run(const Sandbox *sandbox, const Task *task);
/* Ends the process, with the reason, if the walls cannot be put up on this machine. */
void sandbox_require(const Sandbox *sandbox);

#endif
