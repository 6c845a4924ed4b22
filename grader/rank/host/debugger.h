/* A rank's part in `make debug`. gdb has a breakpoint at clinic_stop_here, and from there goes up
 * clinic_frames_to_student frames, to the student's own line. */
#ifndef CLINIC_RANK_HOST_DEBUGGER_H
#define CLINIC_RANK_HOST_DEBUGGER_H

/* Does nothing unless this rank is under the debugger. */
void debugger_stop(void);

void clinic_stop_here(void);
extern int clinic_frames_to_student;

/* A kernel's host function has the kernel's own line, where the launch's is wanted. */
void debugger_skip_function(const void *function);

#endif
