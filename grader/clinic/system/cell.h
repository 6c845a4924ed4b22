/* Keeps somebody else's code apart from the judge, while it is compiled and while it runs. `clinic grade`
 * asks for that by one of three variables; without them a program has its owner's rights. */
#ifndef CLINIC_SYSTEM_CELL_H
#define CLINIC_SYSTEM_CELL_H

#include "clinic/system/process.h"

/* Names bubblewrap. The command sees no other process, and of /tmp only what is shared with it. */
#define CELL_BWRAP "CLINIC_CELL_BWRAP"
/* For a sandbox in which no other can be made: Landlock closes the rest of /tmp, and other processes' memory.
 */
#define CELL_LANDLOCK "CLINIC_CELL_LANDLOCK"
/* For root, where there are no namespaces: the number of the user that the command runs as. */
#define CELL_USER "CLINIC_CELL_USER"

/* With the first two: the parts of the toolchain that lie in /tmp, one on each line. */
#define CELL_TOOLS "CLINIC_CELL_TOOLS"

/* All are scratch folders. */
typedef struct {
    Words readable, writable;
    const char *temporary;     /* the command's own, for whatever it likes */
    const char *shared_memory; /* its /dev/shm, where it can be given one; or NULL */
} Cell;

bool cell_is_wanted(void);
/* Puts the command in a cell, if one is wanted. It starts in `temporary`, unless it names a folder. */
void cell_enclose(Command *command, const Cell *cell);

bool bwrap_has_option(const char *bwrap, const char *option);

#endif
