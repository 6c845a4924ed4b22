/* A disk may fill while the ranks run. That costs no marks, unless it was the program that filled it. */
#ifndef CLINIC_LAUNCH_SHORTAGE_H
#define CLINIC_LAUNCH_SHORTAGE_H

#include "clinic/launch/trace.h"

#include <stdint.h>

typedef struct {
    const char *notice;                    /* where a rank that cannot write its log says so */
    const char *temporary, *shared_memory; /* for the program's own files */
    int64_t free_before;
} Room;

/* Ends the process by fail() if there is too little for so many ranks. */
Room room_prepare(const char *run_folder, int ranks);
/* Once the ranks are dead, removes the program's own files. Returns whether they had filled the disk, and
 * then that is a finding in the trace. */
bool room_clear(const Room *room, Trace *trace);
/* Ends the process by fail() if a shortage has made the trace untrue, or explains its findings. */
void refuse_shortage(const Room *room, const Trace *trace, bool mpi_gave_up);

#endif
