/* How far a run has got, and how long is left: a bar on a terminal, and in a log a line for each tenth. */
#ifndef CLINIC_CLASS_WORK_PROGRESS_H
#define CLINIC_CLASS_WORK_PROGRESS_H

#include <stddef.h>
#include <time.h>

typedef struct {
    size_t total, shown;
    time_t started;
} Progress;

Progress progress_start(size_t total);
void progress_show(Progress *progress, size_t done);
void progress_end(const Progress *progress);

/* "[####----] 12 of 40, about 3 min left" */
char *progress_line(size_t done, size_t total, double seconds_spent);

#endif
