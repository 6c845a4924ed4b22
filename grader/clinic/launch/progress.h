/* The line on a terminal that says how far a long kernel has got. It never stays among the program's own
 * output. */
#ifndef CLINIC_LAUNCH_PROGRESS_H
#define CLINIC_LAUNCH_PROGRESS_H

#include "clinic/launch/launch.h"

typedef struct {
    const char *path; /* NULL where there is no terminal */
    bool is_shown, is_mid_line;
} ProgressLine;

ProgressLine progress_open(const char *run_folder, const RankLaunch *launch);
void progress_update(ProgressLine *line);
void progress_hide(ProgressLine *line);

#endif
