#include "clinic/course/triage.h"

#include "clinic/course/blank.h"
#include "clinic/judge/evidence.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <string.h>

enum { NEARBY_LINES = 2, LARGEST_MEND = 6, REWRITTEN_PERCENT = 40 };

bool is_rewritten(const StarterFile *file, const Edits *edits) {
    size_t gone = 0;
    for (size_t i = 0; i < edits->count; i++) gone += (size_t)span_length(edits->items[i].before);
    return 100 * gone > REWRITTEN_PERCENT * file->lines.count;
}

static bool mends_a_bug(const Starter *starter, size_t file, LineSpan edited) {
    for (size_t i = 0; i < starter->bugs.count; i++)
        if (starter->bugs.items[i].file == file && span_disturbs(edited, starter->bugs.items[i].place))
            return true;
    return false;
}

PlaceState place_state(const StudentWork *work, const Bug *bug) {
    Edits edits = work_edits(work, bug->file);
    const char *text = read_file(work_path(work, bug->file), NULL);
    if ((text && strstr(text, BLANK_MARK)) || is_rewritten(&work->starter.files.items[bug->file], &edits))
        return PLACE_REWRITTEN;
    LineSpan around = {bug->place.start - NEARBY_LINES, bug->place.end + NEARBY_LINES};
    PlaceState state = PLACE_UNTOUCHED;
    for (size_t i = 0; i < edits.count; i++) {
        LineSpan edited = edits.items[i].before;
        if (span_disturbs(edited, bug->place))
            return span_length(edited) > span_length(bug->place) + LARGEST_MEND ? PLACE_REWRITTEN
                                                                                : PLACE_EDITED;
        if (span_disturbs(edited, around) && !mends_a_bug(&work->starter, bug->file, edited))
            state = PLACE_EDITED_NEARBY;
    }
    return state;
}

static bool span_holds_line(LineSpan span, int line) { return span.start < line && line <= span.end; }

/* None if the place is in no file of the student's. */
static Edits edits_at(const StudentWork *work, Place place) {
    for (size_t i = 0; place.file && i < work->starter.files.count; i++)
        if (strcmp(real_path(work_path(work, i)), place.file) == 0) return work_edits(work, i);
    return (Edits){0};
}

static bool is_at_starter_line(const StudentWork *work, Place place, int line) {
    if (line == 0 || place.line == 0) return line == place.line;
    Edits edits = edits_at(work, place);
    return span_holds_line(follow_span(&edits, (LineSpan){line - 1, line}).after, place.line);
}

/* With several bugs present, the smallest wrong answer is the smallest that any of them gives alone. */
static bool belongs_to_another_case(const Bug *bug, const Verdict *verdict) {
    if (!bug->symptom.smallest_case || verdict->findings.items[0].kind != KIND_WRONG_ANSWER) return false;
    const LabCase *shown = &verdict->lab->cases.items[smallest_wrong_case(verdict) - verdict->cases];
    return strcmp(shown->name, bug->symptom.smallest_case) != 0;
}

/* A race has two accesses, and either may lead. */
bool gives_finding(const StudentWork *work, const Bug *bug, const Verdict *verdict) {
    const Finding *finding = &verdict->findings.items[0];
    if (bug->symptom.kind != finding->kind || belongs_to_another_case(bug, verdict)) return false;
    return is_at_starter_line(work, finding->place, bug->symptom.line) ||
           (finding->kind == KIND_RACE &&
            is_at_starter_line(work, finding->related[0].place, bug->symptom.line));
}

/* No planted bug can be behind code that does not compile, a shortcut, or a line that the student wrote. */
static bool is_students_own(const StudentWork *work, const Finding *finding) {
    if (finding->kind == KIND_BUILD_ERROR || finding->kind == KIND_METHOD) return true;
    Edits edits = edits_at(work, finding->place);
    for (size_t i = 0; i < edits.count; i++)
        if (span_holds_line(edits.items[i].after, finding->place.line)) return true;
    return false;
}

typedef enum {
    NO_MATCH,
    PERHAPS_THERE,
    STILL_THERE,
    SAME_KIND,
    FITS_EDITED,
    FITS_NEARBY,
    FITS_UNTOUCHED
} Likelihood;

static Likelihood likelihood(const StudentWork *work, Suspect suspect, const Finding *finding) {
    if (suspect.fits && suspect.state == PLACE_UNTOUCHED) return FITS_UNTOUCHED;
    if (suspect.fits && suspect.state == PLACE_EDITED_NEARBY) return FITS_NEARBY;
    /* Without a line or a case, nothing tells a mend that failed from one that worked. */
    if (suspect.fits && suspect.state == PLACE_EDITED &&
        (suspect.bug->symptom.line > 0 || suspect.bug->symptom.smallest_case) &&
        finding->kind != KIND_BUILD_ERROR)
        return FITS_EDITED;
    if (suspect.state > PLACE_EDITED_NEARBY || is_students_own(work, finding)) return NO_MATCH;
    if (suspect.state == PLACE_EDITED_NEARBY) return PERHAPS_THERE;
    return suspect.bug->symptom.kind == finding->kind ? SAME_KIND : STILL_THERE;
}

Suspect find_suspect(const StudentWork *work, const Verdict *verdict) {
    Suspect best = {0};
    Likelihood highest = NO_MATCH;
    for (size_t i = 0; i < work->starter.bugs.count; i++) {
        const Bug *bug = &work->starter.bugs.items[i];
        if (belongs_to_another_case(bug, verdict)) continue;
        Suspect suspect = {bug, place_state(work, bug), gives_finding(work, bug, verdict)};
        Likelihood own = likelihood(work, suspect, &verdict->findings.items[0]);
        if (own > highest) best = suspect, highest = own;
    }
    return best;
}
