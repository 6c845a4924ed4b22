/* The files that the model of time takes its figures from. */
#ifndef CLINIC_LAUNCH_HARDWARE_FILES_H
#define CLINIC_LAUNCH_HARDWARE_FILES_H

#include "base/protocol.h"

/* `card` is a name among the kit's cards, or a file; `cluster` is a file. NULL gives the usual one. A fault
 * ends the process. */
void read_hardware(const char *card, const char *cluster, TimeModel *time);

#endif
