/* What the bridges from the sanitizers and from signals share. */
#ifndef CLINIC_RANK_HOST_SANITIZER_H
#define CLINIC_RANK_HOST_SANITIZER_H

#include "base/finding.h"

/* Nonzero while a library works on buffers that were already checked. Its use of lent memory, and a stray
 * read of its own (MPICH 5 makes one as it starts), are then not held against the program. */
extern _Thread_local int sanitizer_trusts_caller;

/* Discards the text that the sanitizers print. */
void sanitizer_silence(void);

void sanitizer_watch_frees(void (*hook)(const void *block));

/* Ends the rank. The finding has its place, and its note from relate_if_on_device. */
_Noreturn void report_device_pointer(Finding *finding, const char *verb);

#endif
