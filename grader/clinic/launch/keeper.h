/* The keeper stands between mpiexec and one rank. It gives the rank our own stdin, stdout and stderr, tells
 * us exactly how the rank ended, and then stays alive. So mpiexec never learns of a death: it prints no
 * banner into the program's output, and does not kill the other ranks before they have said what they found.
 */
#ifndef CLINIC_LAUNCH_KEEPER_H
#define CLINIC_LAUNCH_KEEPER_H

#include "clinic/system/process.h"

#define KEEPER_COMMAND "keep-rank"

/* Above the descriptors that mpiexec opens for itself. */
enum { KEEPER_LOWEST_DESCRIPTOR = 700 };

/* Descriptors that the keepers inherit. `input` is -1 for none. */
typedef struct {
    int input, output, errors, news;
} KeeperChannels;

/* Sent when the rank starts and when it ends. */
typedef struct {
    int rank;
    bool ended;
    int status; /* as waitpid gives it */
} KeeperNews;

/* By a file, because mpiexec would read some of the program's arguments (a lone colon) as its own. */
void keeper_instruct(const char *folder, int rank, const KeeperChannels *channels, const Words *command);
_Noreturn void keeper_main(void);

#endif
