/* Keeps a launch apart from the judge, when the code is somebody else's. `clinic grade` asks for it by one of
 * two variables; without them a program runs with its owner's rights. */
#ifndef CLINIC_LAUNCH_CELL_H
#define CLINIC_LAUNCH_CELL_H

#include "system/process.h"

/* Names bubblewrap. The ranks see no other process, and of /tmp only what is shared with them. */
#define CELL_BWRAP "CLINIC_CELL_BWRAP"
/* For root, where there are no namespaces: the number of the user that the ranks run as. */
#define CELL_USER "CLINIC_CELL_USER"

bool cell_is_wanted(void);
/* What goes before a command that may run `program` and write in the scratch folders `shared`. */
Words cell_words(const char *program, const Words *shared);

bool bwrap_has_option(const char *bwrap, const char *option);

#endif
