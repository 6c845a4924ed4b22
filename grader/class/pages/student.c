#include "class/pages/student.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/text.h"
#include "class/pages/shell.h"
#include "clinic/course/diagnosis.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

typedef struct {
    const Book *book;
    const Person *person;
    const char *out;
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

static void write_diagnosis(FILE *page, const void *subject) {
    const Report *report = subject;
    if (!report->mark->counted || report->exam->version.tune) return;
    const char *text = report->mark->counted->diagnosis;
    fputs("<h3>The student's diagnosis</h3>\n", page);
    if (text &&
        diagnosis_is_written(text, diagnosis_form(version_folder(report->book->plan, report->exam->version))))
        fprintf(page, "<pre class='diagnosis'>%s</pre>", escaped(text));
    else
        fputs("<p class='faint'>None was written.</p>", page);
}

/* The check's own page, from below its title. It has escaped every quotation mark of the student's, so the
 * ids of its lines can be found, and made to differ from those of the other exams. */
static void write_check(FILE *page, const void *subject) {
    const Report *report = subject;
    const char *checked = report->score.result.ending.page;
    const char *body = text_between(checked ? checked : "", "</h1>", "</body>");
    if (*body) fputs("<h3>The check</h3>", page);
    for (const char *at = body; *at; at++) {
        if (starts_with(at, "file") && at - body > 1 && (at[-1] == '\'' || (at[-1] == '#' && at[-2] == '\'')))
            fprintf(page, "exam%td-", report->exam - report->book->exams.items);
        fputc(*at, page);
    }
}

static void write_private(FILE *page, const void *subject) {
    const Report *report = subject;
    size_t cases = report->exam->private_points.count;
    if (cases == 0 || !report->score.graded) return;
    double earned = 0, most = 0;
    size_t passed = 0;
    for (size_t i = 0; i < cases; i++) {
        double points = report->exam->private_points.items[i];
        most += points;
        earned += case_passed(&report->score.private_result, i) ? points : 0;
        passed += case_passed(&report->score.private_result, i);
    }
    fprintf(page,
            "<h2>Private cases</h2>\n<p>%zu of %zu passed, for %s of %s points. With the cases above, that "
            "makes %s / %d.</p>",
            passed, cases, number_text(earned), number_text(most), number_text(report->score.score),
            LAB_POINTS);
}

static void write_replay(FILE *page, const void *subject) {
    const Report *report = subject;
    const Sandbox *sandbox = &report->book->plan->sandbox;
    if (!report->mark->counted) return;
    const char *lab = escaped(report->exam->version.lab);
    fprintf(
        page,
        "<p>To replay this check, with the same files in <code>labs/%s</code>, run in the kit's folder:</p>\n"
        "<pre class='command'>build/bin/clinic check %s --seed %u%s%s</pre>\n<p class='faint'>Source %s</p>",
        lab, lab, sandbox->seed, report->exam->version.tune ? " --tune" : "",
        sandbox->backend == BACKEND_GPU ? " --backend gpu" : "", report->mark->counted->checks.source);
}

static void write_exams(FILE *page, const void *subject) {
    static const Gap gaps[] = {{"name", write_name},    {"mark", write_mark},
                               {"notes", write_notes},  {"diagnosis", write_diagnosis},
                               {"check", write_check},  {"private", write_private},
                               {"replay", write_replay}};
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

static void write_regrade(FILE *page, const void *subject) {
    const Report *report = subject;
    fputs(escaped(format_text("clinic grade --out %s --student %s", shell_word(report->out),
                              shell_word(report->person->id))),
          page);
}

void write_report(const Book *book, const Person *person, const char *out) {
    static const Gap gaps[] = {
        {"style", write_style}, {"who", write_who}, {"exams", write_exams}, {"regrade", write_regrade}};
    const char *path = format_text("%s/reports/%s", out, report_name(person));
    /* The page that a carried mark was written with cannot be made again. */
    if (person->work.count == 0 && json_object_get(book->carried, person->id) && is_file(path)) return;
    make_folders(format_text("%s/reports", out));
    write_page(path, kit_path("grader/class/pages/student.html"), gaps, COUNT_OF(gaps),
               &(Report){.book = book, .person = person, .out = out});
}
