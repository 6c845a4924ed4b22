#include "clinic/report/terminal.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_HEADLINES = 6, LONGEST_SOURCE_LINE = 200 };

const char *style(FILE *stream, Style which) {
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m",           [STYLE_BOLD] = "\033[1m",    [STYLE_BAD] = "\033[1;31m",
        [STYLE_GOOD] = "\033[1;32m",         [STYLE_NOTE] = "\033[1;36m", [STYLE_WARNING] = "\033[1;35m",
        [STYLE_NEW_SCREEN] = "\033[H\033[2J"};
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool refused = (no_color && *no_color) || (terminal && strcmp(terminal, "dumb") == 0);
    return !refused && isatty(fileno(stream)) ? codes[which] : "";
}

void print_untrusted(FILE *stream, const char *text) {
    for (; *text; text++) fputc((unsigned char)*text < ' ' && !strchr("\n\t", *text) ? '?' : *text, stream);
}

const char *short_path(const char *path) {
    const char *real = real_path(path), *inside = path_within(real, real_path("."));
    if (!inside) inside = path_within(real, kit_path(""));
    return inside ? inside : name_of(real);
}

static void print_heading(FILE *stream, Place place, Style tone, const char *label, const char *text) {
    fputs(style(stream, STYLE_BOLD), stream);
    if (place.file) {
        print_untrusted(stream, short_path(place.file));
        if (place.line > 0) fprintf(stream, ":%d", place.line);
        if (place.line > 0 && place.column > 0) fprintf(stream, ":%d", place.column);
        fputs(": ", stream);
    }
    fprintf(stream, "%s%s:%s ", style(stream, tone), label, style(stream, STYLE_PLAIN));
    print_untrusted(stream, text);
}

char *source_line(Place place) {
    char *line = file_line(place.file, place.line);
    if (line && strlen(line) > LONGEST_SOURCE_LINE) line[LONGEST_SOURCE_LINE] = '\0';
    return line;
}

static void print_caret(FILE *stream, const char *line, int column) {
    size_t indent = column > 0 && (size_t)column <= strlen(line) ? (size_t)column - 1 : strspn(line, " \t");
    fputs("      | ", stream);
    for (size_t i = 0; i < indent; i++)
        if ((line[i] & 0xC0) != 0x80)
            fputc(line[i] == '\t' ? '\t' : ' ', stream); /* one for each character */
    fprintf(stream, "%s^%s", style(stream, STYLE_GOOD), style(stream, STYLE_PLAIN));
}

static void print_excerpt(FILE *stream, Place place, const char *detail) {
    char *line = source_line(place);
    if (line) {
        fprintf(stream, "%5d | ", place.line);
        print_untrusted(stream, line);
        fputc('\n', stream);
    }
    if (detail && (*detail || (line && place.column > 0))) {
        if (line) print_caret(stream, line, place.column);
        if (*detail) fputs(line ? " " : "    ", stream);
        print_untrusted(stream, detail);
        fputc('\n', stream);
    }
    free(line);
}

void print_prose(FILE *stream, const char *text) {
    char *wrapped = format_text("%s\n", text), *line = wrapped, *space = NULL;
    for (char *c = wrapped; *c; c++) {
        if (c - line > PROSE_WIDTH && space && space >= line) {
            *space = '\n';
            line = space + 1;
        }
        if (*c == ' ') space = c;
        if (*c == '\n') line = c + 1;
    }
    print_untrusted(stream, wrapped);
    free(wrapped);
}

void print_headline(FILE *stream, const Finding *finding) {
    print_heading(stream, finding->place, is_warning(finding) ? STYLE_WARNING : STYLE_BAD,
                  is_warning(finding) ? "warning" : "error", finding->message);
    fprintf(stream, " [%s]\n", finding_kind_name(finding->kind));
}

void print_finding(FILE *stream, const Finding *finding) {
    print_headline(stream, finding);
    print_excerpt(stream, finding->place, finding->detail);
    Place shown = finding->place;
    for (int i = 0; i < finding->related_count; i++) {
        const Related *related = &finding->related[i];
        print_heading(stream, related->place, STYLE_NOTE, "note", related->note);
        fputc('\n', stream);
        if (!place_same_line(related->place, shown)) print_excerpt(stream, related->place, NULL);
        shown = related->place;
    }
    if (*finding->idea) print_prose(stream, finding->idea);
}

void print_findings(FILE *stream, const Findings *findings, size_t in_full) {
    size_t shown = 0;
    for (; shown < findings->count && shown < in_full; shown++) {
        if (shown > 0) fputc('\n', stream);
        print_finding(stream, &findings->items[shown]);
    }
    if (shown < findings->count) fputs("\nAlso found:\n", stream);
    for (; shown < findings->count && shown < in_full + MOST_HEADLINES; shown++)
        print_headline(stream, &findings->items[shown]);
    if (shown < findings->count) fprintf(stream, "and %zu more\n", findings->count - shown);
}

void print_steps_of_thread(FILE *stream, const Trace *trace, int rank) {
    RankEvents events = trace_events(trace, rank, EVENT_STEP, EVERY_CASE);
    fprintf(stream, "%sThe thread's steps, on rank %d%s\n", style(stream, STYLE_BOLD), rank,
            style(stream, STYLE_PLAIN));
    if (!events.count) fputs("No kernel ran on this rank.\n", stream);
    Place shown = {0};
    for (const RankEvent *event = events.items; event < events.items + events.count; event++) {
        const ThreadStep *step = &event->step;
        if (step->place.file && !same_text(step->place.file, shown.file))
            print_untrusted(stream, format_text("%s\n", short_path(step->place.file)));
        if (step->place.file && !place_same_line(step->place, shown))
            print_excerpt(stream, shown = step->place, NULL);
        fprintf(stream, "      |     %s", style(stream, STYLE_NOTE));
        print_untrusted(stream, step->text);
        fprintf(stream, "%s\n", style(stream, STYLE_PLAIN));
    }
    fputc('\n', stream);
    free(events.items);
}

void print_program_findings(FILE *stream, const Findings *findings, const Findings *warnings) {
    enum { IN_FULL = 5 };
    print_findings(stream, warnings, IN_FULL);
    if (warnings->count && findings->count) fputc('\n', stream);
    print_findings(stream, findings, IN_FULL);
    if (findings->count && findings->items[0].kind == KIND_TIMEOUT)
        fputs("If the program only needs longer, give it --time-limit SECONDS.\n", stream);
}
