#include "clinic/launch/progress.h"

#include "clinic/system/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

ProgressLine progress_open(const char *run_folder, const RankLaunch *launch) {
    if (!launch->attached || launch->debugger.count || !isatty(STDERR_FILENO)) return (ProgressLine){0};
    ProgressLine line = {.path = format_text("%s/" PROGRESS_FILE, run_folder)};
    write_file(line.path, (char[MOST_RANKS * PROGRESS_BYTES]){0}, (size_t)launch->ranks * PROGRESS_BYTES);
    return line;
}

void progress_hide(ProgressLine *line) {
    if (line->is_shown) fputs("\r\033[K", stderr);
    line->is_shown = false;
}

/* It is cut to fit 80 columns, since a line that wraps cannot be taken back. */
void progress_update(ProgressLine *line) {
    enum { WIDEST = 66 };
    size_t size = 0, at = 0;
    char *texts = line->path && !line->is_mid_line ? read_file(line->path, &size) : NULL;
    while (at < size && !texts[at]) at += PROGRESS_BYTES;
    for (size_t i = at; i < size && texts[i]; i++)
        if (!isprint((unsigned char)texts[i])) texts[i] = '?';
    if (at < size)
        fprintf(stderr, "\rsimulating %.*s\033[K", WIDEST, texts + at);
    else
        progress_hide(line);
    line->is_shown = at < size;
    free(texts);
}
