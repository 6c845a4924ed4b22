/* Findings as a good compiler would print them: the place, the source line, a caret, the notes, the idea. */
#ifndef CLINIC_REPORT_TERMINAL_H
#define CLINIC_REPORT_TERMINAL_H

#include "clinic/build/build.h"
#include "clinic/launch/trace.h"

#include <stdio.h>

enum { PROSE_WIDTH = 100 };

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_BAD,
    STYLE_GOOD,
    STYLE_NOTE,
    STYLE_WARNING,
    STYLE_NEW_SCREEN
} Style;

/* The escape code for a style: empty unless the stream is a terminal and NO_COLOR is unset. */
const char *style(FILE *stream, Style which);
/* Prints text that may be a program's own, with control characters made harmless. */
void print_untrusted(FILE *stream, const char *text);
/* The same, wrapped, and with a line end. */
void print_prose(FILE *stream, const char *text);

/* Relative to the working folder or the kit if it is inside one; otherwise the file's name alone. */
const char *short_path(const char *path);

/* The text of a line, cut short if it is very long, for the caller to free. NULL if it cannot be read. */
char *source_line(Place place);

void print_headline(FILE *stream, const Finding *finding);
void print_finding(FILE *stream, const Finding *finding);
/* The first `in_full` of them in full, and one line for each of the next few. */
void print_findings(FILE *stream, const Findings *findings, size_t in_full);

/* What a followed thread did, under each line of the source that it went through. */
void print_steps_of_thread(FILE *stream, const Trace *trace, int rank);

/* How `run` and `exec` end: the warnings, and then the findings. */
void print_program_findings(FILE *stream, const Findings *findings, const Findings *warnings);

#endif
