/* The processes below this one, found by ancestry in /proc: mpiexec puts each rank in a session of its own,
 * so no process group holds them all. */
#ifndef CLINIC_SYSTEM_DESCENDANTS_H
#define CLINIC_SYSTEM_DESCENDANTS_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t id, parent, session;
    bool awake;         /* running, or waiting only for a core or a disk */
    double cpu_seconds; /* with that of the children it has reaped */
    int64_t resident_bytes;
} Descendant;

typedef LIST(Descendant) Descendants;

/* Parents come before their children. The caller frees the items. */
Descendants descendants_list(void);
/* Kills and reaps them all. */
void descendants_end(void);

#endif
