#include "class/pages/student.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/text.h"
#include "class/book/lineage.h"
#include "class/book/remarks.h"
#include "class/pages/change.h"
#include "class/pages/shell.h"
#include "clinic/course/diagnosis.h"
#include "clinic/judge/lab.h"
#include "clinic/report/html.h"
#include "clinic/report/markdown.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <string.h>

typedef struct {
    const Book *book;
    const Person *person;
    const Lineages *lineages; /* for each exam */
    /* Of the exam that is being written. */
    const Exam *exam;
    const Mark *mark;
    Score score;
} Report;

static void write_name(FILE *page, const void *subject) {
    fputs(escaped(((const Report *)subject)->exam->name), page);
}

static void write_mark(FILE *page, const void *subject) {
    const Mark *mark = ((const Report *)subject)->mark;
    if (mark->has_value)
        fprintf(page, "<span class='%s'>%s / %d</span>", mark->value >= LAB_POINTS ? "pass" : "fail",
                number_text(mark->value), LAB_POINTS);
    else
        fputs("no mark", page);
}

static void write_notes(FILE *page, const void *subject) {
    const char *notes = ((const Report *)subject)->mark->public_notes;
    if (notes) fprintf(page, "<p class='notice'>%s</p>", escaped(notes));
}

static void write_comment(FILE *page, const void *subject) {
    const char *comment = ((const Report *)subject)->mark->diagnosis.comment;
    if (comment) fprintf(page, "<h3>From your marker</h3>\n<p class='comment'>%s</p>", escaped(comment));
}

static void write_own_change(FILE *page, const void *subject) {
    const Report *report = subject;
    const Lineages *lineages = &report->lineages[report->exam - report->book->exams.items];
    if (report->mark->counted && !report->exam->version.tune)
        write_change(page, &lineages->items[report->person - report->book->people.items].work);
}

static void write_diagnosis(FILE *page, const void *subject) {
    const Report *report = subject;
    const DiagnosisMark *mark = &report->mark->diagnosis;
    if (!report->mark->asks_for_diagnosis) return;
    const char *text = written_diagnosis(report->exam, report->mark->counted);
    fprintf(page, "<h3>Your diagnosis</h3>\n<div class='diagnosis'>%s</div>\n",
            text ? markdown_as_safe_html(text) : "<p class='faint'>None was written.</p>");
    if (mark->state != DIAGNOSIS_MARKED) return;
    fputs("<table class='plain rubric'>\n", page);
    for (size_t i = 0; i < report->book->rubric.count; i++)
        fprintf(page, "<tr><td>%s</td><td class='number'>%s / %s</td></tr>\n",
                escaped(report->book->rubric.items[i].name), number_text(mark->points[i]),
                number_text(report->book->rubric.items[i].points));
    fputs("</table>", page);
}

/* The check's own page, from below its advice on what to do next. It has escaped every quotation mark of the
 * student's, so the ids of its lines can be found, and made to differ from those of the other exams. */
static void write_check(FILE *page, const void *subject) {
    const Report *report = subject;
    const char *checked = report->score.result.ending.page;
    const char *body = text_between(checked ? checked : "", "</p>", "</body>");
    if (*body)
        fprintf(page, "<h3>%s: %s / %d</h3>",
                report->exam->private_points.count ? "The cases that you have" : "The check",
                number_text(report->score.result.score), LAB_POINTS);
    for (const char *at = body; *at; at++) {
        if (starts_with(at, FIRST_FINDING_HEADING)) {
            fputs("<h2>Where marks were lost</h2>", page);
            at += strlen(FIRST_FINDING_HEADING);
        }
        if (starts_with(at, "file") && at - body > 1 && (at[-1] == '\'' || (at[-1] == '#' && at[-2] == '\'')))
            fprintf(page, "exam%td-", report->exam - report->book->exams.items);
        fputc(*at, page);
    }
}

static void write_private(FILE *page, const void *subject) {
    const Report *report = subject;
    const char *remark = remark_on_private_cases(report->exam, &report->score);
    if (remark) fprintf(page, "<h2>Private cases</h2>\n<p>%s</p>", remark);
}

static void write_replay(FILE *page, const void *subject) {
    const Report *report = subject;
    const Sandbox *sandbox = &report->book->plan->sandbox;
    if (!report->mark->counted) return;
    const char *lab = escaped(report->exam->version.lab);
    fprintf(
        page,
        "<p>To replay this check, with the same files in <code>labs/%s</code>, run in the folder above "
        "<code>labs</code>:</p>\n"
        "<pre class='command'>build/bin/clinic check %s --seed %u%s%s</pre>\n<p class='faint'>Source %s</p>",
        lab, lab, sandbox->seed, report->exam->version.tune ? " --tune" : "",
        sandbox->backend == BACKEND_GPU ? " --backend gpu" : "", report->mark->counted->checks.source);
}

static void write_exams(FILE *page, const void *subject) {
    static const Gap gaps[] = {
        {"name", write_name},       {"mark", write_mark},         {"notes", write_notes},
        {"comment", write_comment}, {"change", write_own_change}, {"diagnosis", write_diagnosis},
        {"check", write_check},     {"private", write_private},   {"replay", write_replay}};
    Report report = *(const Report *)subject;
    for (size_t i = 0; i < report.book->exams.count; i++) {
        report.exam = &report.book->exams.items[i];
        report.mark = &report.person->marks[i];
        report.score = report.mark->counted
                           ? exam_score(report.book->plan, report.exam, &report.mark->counted->checks)
                           : (Score){0};
        write_section(page, "student-exam.html", gaps, COUNT_OF(gaps), &report);
        score_free(&report.score);
    }
}

static void write_who(FILE *page, const void *subject) {
    const Person *person = ((const Report *)subject)->person;
    bool named = *person->name && !same_text(person->name, person->id);
    fputs(escaped(named ? format_text("%s (%s)", person->name, person->id) : person->id), page);
}

char *report_path(const Person *person, const char *out) {
    return format_text("%s/reports/%s", out, report_name(person));
}

void write_report(const Book *book, const Person *person, const Lineages *lineages, const char *out) {
    static const Gap gaps[] = {{"style", write_style}, {"who", write_who}, {"exams", write_exams}};
    const char *path = report_path(person, out);
    /* The page that a carried mark was written with cannot be made again. */
    if (person->work.count == 0 && json_object_get(book->carried, person->id) && is_file(path)) return;
    make_folders(format_text("%s/reports", out));
    write_page(path, kit_path("grader/class/pages/student.html"), gaps, COUNT_OF(gaps),
               &(Report){.book = book, .person = person, .lineages = lineages});
}
