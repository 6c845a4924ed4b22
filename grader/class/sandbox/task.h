/* All that passes into and out of a sandbox: an Order for the sandbox's init, and the Ending that it prints.
 * Both travel as JSON, and only task.c knows their keys. */
#ifndef CLINIC_CLASS_SANDBOX_TASK_H
#define CLINIC_CLASS_SANDBOX_TASK_H

#include "clinic/build/toolchain.h"

#include <jansson.h>
#include <stdint.h>

typedef enum {
    TASK_PROBE, /* only starts, and makes a jail */
    TASK_WARM,  /* compiles the lab's given files into the cache */
    TASK_CHECK, /* reads the cache, and writes to a copy */
} TaskKind;

typedef struct {
    TaskKind kind;
    const char *lab, *source, *cache; /* folders, where the task has them */
    bool tune;
    int stop_after; /* seconds of the clock after which no case runs, or 0 */
} Task;

typedef struct {
    Task task;
    Backend backend;
    uint32_t seed;
    int compile_seconds;
    bool has_own_disk; /* so all that is on it counts against the submission */
} Order;

const char *order_to_text(const Order *order);
Order order_from_text(const char *text);

typedef enum {
    ENDED_IN_FAULT, /* of the grader, the machine or the lab */
    ENDED_STOPPED,  /* for breaking a limit, which is the submission's own doing */
    ENDED_GRADED,
} EndingKind;

typedef struct {
    EndingKind kind;
    const char *why;  /* if it was not graded; otherwise NULL */
    json_t *report;   /* as `clinic check` wrote it; or NULL */
    const char *page; /* the same */
} Ending;

const char *ending_name(EndingKind kind);
/* These keys are also those of a stored result, whose format must last. */
json_t *ending_to_json(const Ending *ending);
Ending ending_from_json(json_t *json); /* it points into `json` */

#endif
