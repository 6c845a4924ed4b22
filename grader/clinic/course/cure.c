#include "clinic/course/cure.h"

#include "base/text.h"
#include "clinic/course/triage.h"
#include "clinic/system/files.h"

#include <string.h>

static void add_lines(Words *to, const Words *from, LineSpan span) {
    for (size_t i = (size_t)span.start; (int)i < span.end && i < from->count; i++)
        LIST_ADD(*to, from->items[i]);
}

/* Restoring the starter's lines over another bug's place would plant that bug again. */
static bool covers_another_bug(const Starter *starter, const Bug *bug, LineSpan reach) {
    for (const Bug *other = starter->bugs.items; other < starter->bugs.items + starter->bugs.count; other++)
        if (other != bug && other->file == bug->file && span_disturbs(reach, other->place)) return true;
    return false;
}

Cure plan_cure(const StudentWork *work, const Bug *bug) {
    const StarterFile *starter = &work->starter.files.items[bug->file];
    Edits edits = work_edits(work, bug->file);
    Edit place = follow_span(&edits, bug->place);
    if (place_state(work, bug) == PLACE_REWRITTEN || covers_another_bug(&work->starter, bug, place.before))
        return (Cure){0};

    const char *original = read_file(work_path(work, bug->file), NULL);
    Words student = text_lines(original), cured = {0};
    Words solution = file_lines(format_text("%s/%s", lab_solution(work->starter.folder), starter->name));
    Cure cure = {.line = place.after.start + 1};
    add_lines(&cure.removed, &student, place.after);
    add_lines(&cure.added, &starter->lines, (LineSpan){place.before.start, bug->place.start});
    add_lines(&cure.added, &solution, bug->cure);
    add_lines(&cure.added, &starter->lines, (LineSpan){bug->place.end, place.before.end});

    add_lines(&cured, &student, (LineSpan){0, place.after.start});
    words_extend(&cured, &cure.added);
    add_lines(&cured, &student, (LineSpan){place.after.end, (int)student.count});
    cure.text = format_text("%s%s", starts_with(original, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "",
                            join_lines(&cured, strstr(original, "\r\n") ? "\r\n" : "\n"));
    return cure;
}
