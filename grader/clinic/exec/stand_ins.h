/* What the command does when it is started under the name of a compiler or of mpiexec. */
#ifndef CLINIC_EXEC_STAND_INS_H
#define CLINIC_EXEC_STAND_INS_H

#include "base/words.h"

#include <stdbool.h>

/* Becomes the real compiler, with the kit's flags in place of those that would get round its checks. Returns
 * if `name` is no compiler's. */
void stand_in_for_compiler(const char *name, const Words *arguments);
int stand_in_for_mpiexec(const Words *arguments);

#endif
