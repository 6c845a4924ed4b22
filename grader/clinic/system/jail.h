/* Keeps somebody else's code apart from the judge, while it is compiled and while it runs. `clinic grade`
 * asks for that by one of three variables; without them a program has its owner's rights. */
#ifndef CLINIC_SYSTEM_JAIL_H
#define CLINIC_SYSTEM_JAIL_H

#include "clinic/system/process.h"

/* Names bubblewrap. The command sees no other process, and of /tmp only what is shared with it. */
#define JAIL_BWRAP "CLINIC_JAIL_BWRAP"
/* For a sandbox in which no other can be made: Landlock closes the rest of /tmp, other processes' memory, and
 * any folders of / that the value names. */
#define JAIL_LANDLOCK "CLINIC_JAIL_LANDLOCK"
/* For root, where there are no namespaces: the number of the user that the command runs as. */
#define JAIL_USER "CLINIC_JAIL_USER"

/* With the first two: the parts of the toolchain that lie in /tmp, one on each line. */
#define JAIL_TOOLS "CLINIC_JAIL_TOOLS"

/* All are scratch folders. */
typedef struct {
    Words readable, writable;
    const char *temporary;     /* the command's own, for whatever it likes */
    const char *shared_memory; /* its /dev/shm, where it can be given one; or NULL */
} Jail;

bool jail_is_wanted(void);
/* Puts the command in a jail, if one is wanted. It starts in `temporary`, unless it names a folder. */
void jail_enclose(Command *command, const Jail *jail);

bool bwrap_has_option(const char *bwrap, const char *option);

#endif
