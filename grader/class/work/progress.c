#include "class/work/progress.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LOG_LINES = 10 };

char *progress_line(size_t done, size_t total, double seconds_spent) {
    char bar[BAR_WIDTH + 1] = "", left[64] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++) bar[i] = i < done * BAR_WIDTH / total ? '#' : '-';
    if (done > 0 && done < total) {
        double seconds = seconds_spent * (double)(total - done) / (double)done;
        snprintf(left, sizeof left, ", about %.0f %s left", ceil(seconds < 90 ? seconds : seconds / 60),
                 seconds < 90 ? "s" : "min");
    }
    return format_text("[%s] %zu of %zu%s", bar, done, total, left);
}

Progress progress_start(size_t total) {
    Progress progress = {.total = total, .started = time(NULL)};
    progress_show(&progress, 0);
    return progress;
}

void progress_show(Progress *progress, size_t done) {
    char *line = progress_line(done, progress->total, difftime(time(NULL), progress->started));
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%s\033[K", line);
    else if (done * LOG_LINES / progress->total > progress->shown * LOG_LINES / progress->total)
        fprintf(stderr, "%s\n", line);
    progress->shown = done;
    free(line);
}

void progress_end(const Progress *progress) {
    if (progress->total > 0 && isatty(STDERR_FILENO)) fputc('\n', stderr);
}
