#include "class/pages/feedback.h"

#include "class/basics/text.h"
#include "class/book/remarks.h"
#include "class/intake/layout.h"
#include "class/pages/student.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#define REPORT_FILE "feedback.html"

/* The latest of the student's own, and not one that only their team sent; or NULL. */
static const Student *own_upload(const Person *person, DownloadLayout layout) {
    for (size_t i = person->work.count; i-- > 0;) {
        const Claim *claim = &person->work.items[i];
        if (claim->sender->layout == layout && claim->kind != CLAIM_AS_MEMBER &&
            !claim->sender->is_for_other_labs)
            return claim->sender;
    }
    return NULL;
}

/* Both platforms split a name at its underscores, and take a number there for an id. */
static const char *letters_of(const char *name) {
    char *letters = squeezed(name), *end = letters;
    for (const char *at = letters; *at; at++)
        if (isascii(*at) && isalpha(*at)) *end++ = *at;
    *end = '\0';
    return *letters && !same_text(letters, "anon") ? letters : "student";
}

/* Moodle before 4.1 needs the last underscore, and later ones allow it. */
static void add_for_moodle(Parcel *archive, const Book *book, const Person *person, const char *out) {
    const Student *upload = own_upload(person, LAYOUT_MOODLE);
    const char *number =
        person->enrolled && book->roster->participant
            ? roster_id_in(book->roster, person->enrolled->row, book->roster->columns[ROLE_ID])
        : upload && !person->doubt ? upload->id
                                   : "";
    if (!isdigit((unsigned char)*number)) return;
    LIST_ADD(*archive, parcel_read(format_text("%s_%s_assignsubmission_file_/" REPORT_FILE,
                                               letters_of(person->name), number),
                                   report_path(person, out)));
}

static const char *plain_report(const Book *book, const Person *person) {
    const char *text = "";
    for (size_t i = 0; i < book->exams.count; i++) {
        const MarkedAttempt *counted = person->marks[i].counted;
        Score score = counted ? exam_score(book->plan, &book->exams.items[i], &counted->checks) : (Score){0};
        text = format_text("%s%s\n\n", text, remarks_on_exam(book, person, i));
        for (const Finding *one = score.result.findings.items;
             one < score.result.findings.items + score.result.findings.count; one++)
            text =
                format_text("%s%s%s\n    %s\n    %s\n\n", text,
                            one->place.line ? format_text("%s:%d: ", one->place.file, one->place.line) : "",
                            one->message, one->detail, one->idea);
        const ScoredParts *parts = result_parts(&score.result);
        for (const ScoredPart *part = parts->items; part < parts->items + parts->count; part++)
            text = format_text("%s%s  %s%s%s\n", text, part->passed ? "pass" : "FAIL", part->name,
                               *part->message ? ": " : "", part->message);
        const char *remark = remark_on_private_cases(&book->exams.items[i], &score);
        text = format_text("%s%s\n", text, remark ? format_text("Private cases: %s\n", remark) : "");
        score_free(&score);
    }
    return text;
}

/* Canvas hands a file back under the name of the student's own. So a zip is answered with a zip, and a source
 * with text. */
static void add_for_canvas(Parcel *archive, const Book *book, const Person *person, const char *out) {
    const Student *upload = own_upload(person, LAYOUT_CANVAS);
    const Sent *last = NULL;
    for (size_t i = 0; upload && i < upload->sent.count; i++)
        if (upload->sent.items[i].item.bytes && (!last || upload->sent.items[i].order > last->order))
            last = &upload->sent.items[i];
    if (!last || !canvas_attachment(last)) return;
    const char *name =
        format_text("%s_%s_%" PRId64 "_feedback", upload->is_anonymous ? "anon" : letters_of(upload->name),
                    upload->id, canvas_attachment(last));
    ParcelFile report = parcel_read(REPORT_FILE, report_path(person, out));
    LIST_ADD(*archive, ends_with(caseless(last->upload), ".zip")
                           ? parcel_as_zip(&(Parcel){&report, 1, 1}, format_text("%s.zip", name))
                           : parcel_text(format_text("%s.txt", name), plain_report(book, person)));
}

static void write_archive(const Parcel *archive, const char *out, const char *name) {
    const char *path = format_text("%s/%s", out, name);
    if (archive->count)
        parcel_write_zip(archive, path);
    else
        remove(path); /* an earlier lab's */
}

void write_feedback_archives(const Book *book, const char *out) {
    Parcel moodle = {0}, canvas = {0};
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        bool has_mark = false;
        for (size_t i = 0; i < book->exams.count; i++)
            has_mark |= person->marks[i].has_value && !is_part_of_lab(book, &book->exams.items[i]);
        if (!has_mark) continue;
        add_for_moodle(&moodle, book, person, out);
        add_for_canvas(&canvas, book, person, out);
    }
    write_archive(&moodle, out, MOODLE_FEEDBACK);
    write_archive(&canvas, out, CANVAS_FEEDBACK);
}
