#include "clinic/course/edits.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/pattern.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

static const char *scratch_copy(const Words *lines) {
    const char *path = format_text("%s/text", scratch_folder("diff"));
    char *text = join_lines(lines, "\n");
    write_file(path, text, strlen(text));
    free(text);
    return path;
}

/* diff writes START,COUNT from 1, and names a gap by the line before it. */
static LineSpan read_span(const Match *match, int group) {
    int count = *match->group[group + 1] ? match_number(match, group + 1) : 1;
    int start = match_number(match, group) - (count > 0);
    return (LineSpan){start, start + count};
}

static Edits run_diff(const Words *before, const Words *after, Spacing spacing) {
    Command diff = {0};
    WORDS_ADD(&diff.words, "diff", "--text", "-U0");
    if (spacing == SPACING_IGNORED) WORDS_ADD(&diff.words, "--ignore-all-space");
    WORDS_ADD(&diff.words, scratch_copy(before), scratch_copy(after));
    int status = 0;
    char *rest = process_capture(diff, &status);
    if (status > 1) fail("diff failed: %s", rest);
    Edits edits = {0};
    Match match;
    for (const char *line; (line = next_line(&rest));)
        if (starts_with(line, "@@") &&
            pattern_find("^@@ -([0-9]+),?([0-9]*) \\+([0-9]+),?([0-9]*) @@", line, &match))
            LIST_ADD(edits, (Edit){read_span(&match, 1), read_span(&match, 3)});
    return edits;
}

/* Grading asks about each student's file once for each bug, so the answers are kept. */
Edits find_edits(const Words *before, const Words *after, Spacing spacing) {
    typedef struct {
        const char *key;
        Edits edits;
    } Known;
    static LIST(Known) known;
    char *old_text = join_lines(before, "\n"), *new_text = join_lines(after, "\n");
    const char *key = format_text("%d %s %s", (int)spacing, hash_text(old_text), hash_text(new_text));
    free(old_text);
    free(new_text);
    size_t at = 0;
    while (at < known.count && !same_text(known.items[at].key, key)) at++;
    if (at == known.count) LIST_ADD(known, (Known){key, run_diff(before, after, spacing)});
    Edits copy = {0};
    for (size_t i = 0; i < known.items[at].edits.count; i++) LIST_ADD(copy, known.items[at].edits.items[i]);
    return copy;
}

bool span_disturbs(LineSpan edited, LineSpan place) {
    if (span_length(place) == 0) return edited.start <= place.start && place.start <= edited.end;
    return edited.start < place.end && place.start < edited.end;
}

Edit follow_span(const Edits *edits, LineSpan place) {
    LineSpan reach = place;
    int shift = 0, growth = 0;
    for (size_t i = 0; i < edits->count; i++) {
        Edit edit = edits->items[i];
        int change = span_length(edit.after) - span_length(edit.before);
        if (span_disturbs(edit.before, place)) {
            if (edit.before.start < reach.start) reach.start = edit.before.start;
            if (edit.before.end > reach.end) reach.end = edit.before.end;
            growth += change;
        } else if (edit.before.end <= place.start) {
            shift += change;
        }
    }
    return (Edit){reach, {reach.start + shift, reach.end + shift + growth}};
}
