#include "class/pages/change.h"

#include "class/basics/text.h"
#include "clinic/course/triage.h"
#include "clinic/report/markup.h"
#include "clinic/system/files.h"

enum { CONTEXT_LINES = 2 };

static void write_lines(FILE *page, const Words *lines, LineSpan span, const char *tag, char sign) {
    for (int line = span.start < 0 ? 0 : span.start; line < span.end && (size_t)line < lines->count; line++)
        fprintf(page, "<%s>%4d %c %s</%s>", tag, line + 1, sign, escaped(valid_text(lines->items[line])),
                tag);
}

static void write_edits(FILE *page, const Words *before, const Words *after, const Edits *edits) {
    fputs("<pre class='change'>", page);
    int shown = 0;
    for (const Edit *edit = edits->items, *end = edit + edits->count; edit < end; edit++) {
        int from = edit->after.start - CONTEXT_LINES;
        if (from > shown && shown) fputs("<span>     ...</span>", page);
        write_lines(page, after, (LineSpan){from > shown ? from : shown, edit->after.start}, "span", ' ');
        write_lines(page, before, edit->before, "del", '-');
        write_lines(page, after, edit->after, "ins", '+');
        shown = edit->after.end + CONTEXT_LINES;
        if (edit + 1 < end && edit[1].after.start < shown) shown = edit[1].after.start;
        write_lines(page, after, (LineSpan){edit->after.end, shown}, "span", ' ');
    }
    fputs("</pre>\n", page);
}

/* A file that was written anew may have begun blank, and its student has then never seen the starter. */
void write_change(FILE *page, const StudentWork *work) {
    bool any = false;
    fputs("<h3>Your change to the starter</h3>\n", page);
    for (size_t i = 0; i < work->starter.files.count; i++) {
        const StarterFile *file = &work->starter.files.items[i];
        Edits edits = work_edits(work, i);
        if (!edits.count) continue;
        any = true;
        bool is_new = work->starter.bugs.count && is_rewritten(file, &edits);
        fprintf(page, "<p><code>%s</code>%s</p>\n", escaped(file->name),
                is_new ? " was written anew, and is shown whole below." : "");
        Words lines = file_lines(work_path(work, i));
        if (!is_new) write_edits(page, &file->lines, &lines, &edits);
    }
    if (!any) fputs("<p class='faint'>None.</p>\n", page);
}
