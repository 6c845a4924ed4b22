/* Private folders that last as long as the process. */
#ifndef CLINIC_SYSTEM_SCRATCH_H
#define CLINIC_SYSTEM_SCRATCH_H

char *scratch_folder(const char *purpose); /* new and empty */
void scratch_remove(void);                 /* all of them, for a process that ends without exit() */
/* Lets other users reach a folder whose own mode allows it. The rest stay closed. */
void scratch_let_through(void);

#endif
