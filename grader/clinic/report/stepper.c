#include "clinic/report/stepper.h"

#include "base/text.h"
#include "clinic/report/markup.h"
#include "clinic/system/files.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LINES_AROUND = 2 };

static bool is_near_a_step(const Steps *steps, const char *file, int line) {
    for (const ThreadStep *step = steps->items; step < steps->items + steps->count; step++)
        if (same_text(step->place.file, file) && abs(step->place.line - line) <= LINES_AROUND) return true;
    return false;
}

static void write_source(FILE *page, const Steps *steps, int side, const char *file) {
    const char *text = read_file(file, NULL);
    Words lines = text_lines(text ? text : "");
    fprintf(page, "<ol class='source'>\n");
    for (int line = 1, shown = 0; line <= (int)lines.count; line++) {
        if (!is_near_a_step(steps, file, line)) continue;
        fprintf(page, "<li value='%d' class='%s", line, shown && shown != line - 1 ? "after-gap" : "");
        for (size_t i = 0; i < steps->count; i++)
            if (place_same_line(steps->items[i].place, (Place){file, line, 0}))
                fprintf(page, " at%d-%zu", side, i);
        fprintf(page, "'><code>%s</code></li>\n", escaped(lines.items[line - 1]));
        shown = line;
    }
    fputs("</ol>\n", page);
}

static void write_stepper(FILE *page, const Lab *lab, const Steps *steps, int side) {
    fputs("<style>\n", page);
    for (size_t i = 0; i < steps->count; i++)
        fprintf(page, ".stepper:has(#step%d-%zu:checked) .at%d-%zu { background: var(--here); }\n", side, i,
                side, i);
    fputs("</style>\n<div class='stepper'>\n<div class='steps'>\n", page);
    for (size_t i = 0; i < steps->count; i++) {
        const ThreadStep *step = &steps->items[i];
        fprintf(page,
                "<label><input type='radio' name='side%d' id='step%d-%zu'%s><span>%s</span> %s</label>\n",
                side, side, i, i + 1 == steps->count ? " checked" : "",
                step->place.line ? format_text("%d", step->place.line) : "", escaped(step->text));
    }
    fputs("</div>\n<div class='beside'>\n", page);
    for (size_t i = 0; i < lab->student_files.count; i++) {
        bool is_used = false;
        for (size_t j = 0; j < steps->count; j++)
            is_used |= same_text(steps->items[j].place.file, lab->student_files.items[i]);
        if (is_used) write_source(page, steps, side, lab->student_files.items[i]);
    }
    fputs("</div>\n</div>\n", page);
}

void write_steppers(FILE *page, const Verdict *verdict) {
    const Finding *first = verdict->findings.items;
    for (int side = 0; side < first->thread_count; side++) {
        if (!verdict->last_steps[side].count) continue;
        fprintf(page, "<h3>%s: thread %d of block %" PRId64 "</h3>\n",
                first->thread_count == 1 ? "Its last steps"
                : side                   ? "The other side"
                                         : "One side of the race",
                first->threads[side].thread, first->threads[side].block);
        if (side == 0) fputs("<p class='aside'>Click a step, then move with the arrow keys.</p>\n", page);
        write_stepper(page, verdict->lab, &verdict->last_steps[side], side);
    }
}
