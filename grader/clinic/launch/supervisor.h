/* The supervisor stands between mpiexec and one rank. It gives the rank our own stdin, stdout and stderr,
 * tells us exactly how the rank ended, and then stays alive. So mpiexec never learns of a death: it prints no
 * banner into the program's output, and does not kill the other ranks before they have said what they found.
 */
#ifndef CLINIC_LAUNCH_SUPERVISOR_H
#define CLINIC_LAUNCH_SUPERVISOR_H

#include "clinic/system/process.h"

/* Above the descriptors that mpiexec opens for itself. */
enum { SUPERVISOR_LOWEST_DESCRIPTOR = 700 };

/* Descriptors that the supervisors inherit. `input` is -1 for none. */
typedef struct {
    int input, output, errors, news;
} SupervisorChannels;

/* Sent when the rank starts and when it ends. */
typedef struct {
    int rank;
    bool ended;
    int status; /* as waitpid gives it */
} SupervisorNews;

/* By a file, because mpiexec would read some of the program's arguments (a lone colon) as its own. */
void supervisor_instruct(const char *folder, int rank, const SupervisorChannels *channels,
                         const Words *command);
char *supervisor_orders(const char *folder, int rank); /* that file's path */

#endif
