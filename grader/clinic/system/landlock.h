/* Linux's Landlock, by which a process gives up access to files. Unlike a namespace, it needs no capability.
 */
#ifndef CLINIC_SYSTEM_LANDLOCK_H
#define CLINIC_SYSTEM_LANDLOCK_H

#include "base/words.h"

bool landlock_works(void);

/* From now on this process and its children can use only what lies at or under these paths, and can neither
 * trace nor look into any other process. For a forked child: a failure ends it at once, with the reason. */
void landlock_enter(const Words *readable, const Words *writable);

#endif
