/* What a sandbox shows of this machine, all of it read-only: the system's programs and libraries, the
 * toolchain wherever it is, and the part of the kit that a check needs. */
#ifndef CLINIC_CLASS_SANDBOX_VIEW_H
#define CLINIC_CLASS_SANDBOX_VIEW_H

#include "clinic/build/toolchain.h"

#define KIT_INSIDE "/clinic"

/* The parts of the kit that a check reads, relative to its root. */
Words kit_parts(void);

/* bubblewrap's options. The folders in `shared` are shown too. The kit's own folder and all in `hidden` are
 * covered, should they lie in something that is shown. */
Words view_words(const char *bwrap, Backend backend, const Words *shared, const Words *hidden);
/* NAME=VALUE for all that is left of the environment. */
Words view_environment(void);

#endif
