#include "clinic/report/html.h"

#include "base/phrase.h"
#include "base/text.h"
#include "clinic/report/budgets.h"
#include "clinic/report/drawing.h"
#include "clinic/report/markup.h"
#include "clinic/report/stepper.h"
#include "clinic/report/wrong_answer.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Verdict *verdict;
    const Tuning *tuning; /* NULL unless speed was graded */
} Graded;

static void write_lab(FILE *page, const void *subject) {
    const Verdict *verdict = ((const Graded *)subject)->verdict;
    fprintf(page, "%s: %s", escaped(verdict->lab->name), escaped(verdict->lab->manifest.title));
}

static void write_score(FILE *page, const void *subject) {
    const Verdict *verdict = ((const Graded *)subject)->verdict;
    const Tuning *tuning = ((const Graded *)subject)->tuning;
    if (tuning) {
        fprintf(page, "Tune score <strong class='%s'>%d / %d</strong>, seed %u. %s%s",
                tuning->score == LAB_POINTS ? "pass" : "fail", tuning->score, LAB_POINTS, verdict->seed,
                tuning_standing(tuning),
                tuning->score == LAB_POINTS ? "" : " If you are stuck: <code>make hint TUNE=1</code>");
        return;
    }
    fprintf(page, "<strong class='%s'>%d / %d</strong> on %s, seed %u. %s",
            verdict->score == LAB_POINTS ? "pass" : "fail", verdict->score, LAB_POINTS,
            verdict->backend == BACKEND_SIM ? "the simulator" : "a GPU", verdict->seed,
            verdict->findings.count
                ? "Fix the first error, then check again. If you are stuck: <code>make hint</code>"
                : "Cured.");
}

/* A link, if the place is in the source that the page shows. */
static void write_place(FILE *page, const Lab *lab, Place place) {
    if (!place.file) return;
    const char *text = escaped(name_of(place.file));
    if (place.line > 0) text = format_text("%s:%d", text, place.line);
    for (size_t i = 0; i < lab->student_files.count && place.line > 0; i++)
        if (strcmp(lab->student_files.items[i], place.file) == 0)
            text = format_text("<a href='#file%zu-line%d'>%s</a>", i, place.line, text);
    fprintf(page, "<code>%s</code> ", text);
}

static void write_finding(FILE *page, const Verdict *verdict, const Finding *finding) {
    bool leads = finding == verdict->findings.items;
    fprintf(page, "<details%s%s><summary>%s <small>%s</small></summary>\n<p>", leads ? " open" : "",
            is_warning(finding) ? " class='warning'" : "", escaped(finding->message),
            finding_kind_name(finding->kind));
    write_place(page, verdict->lab, finding->place);
    fprintf(page, "%s</p>\n<ul>\n", escaped(finding->detail));
    for (int j = 0; j < finding->related_count; j++) {
        fputs("<li>", page);
        write_place(page, verdict->lab, finding->related[j].place);
        fprintf(page, "%s</li>\n", escaped(finding->related[j].note));
    }
    fputs("</ul>\n", page);
    if (finding->kind == KIND_WRONG_ANSWER)
        fprintf(page, "<pre>%s</pre>\n", escaped(describe_wrong_answer(verdict)));
    draw_picture(page, &finding->picture);
    fprintf(page, "<p>%s</p>\n", escaped(finding->idea));
    if (leads) write_steppers(page, verdict);
    fputs("</details>\n", page);
}

static void write_findings(FILE *page, const void *subject) {
    const Verdict *verdict = ((const Graded *)subject)->verdict;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = &verdict->findings.items[i];
        const char *also = finding->kind == KIND_OVER_BUDGET ? "Also over budget" : "Also found";
        if (i < 2) fputs(i ? format_text("<h2>%s</h2>\n", also) : FIRST_FINDING_HEADING "\n", page);
        write_finding(page, verdict, finding);
    }
    if (verdict->warnings.count) fputs("<h2>Warnings, which cost no marks</h2>\n", page);
    for (size_t i = 0; i < verdict->warnings.count; i++)
        write_finding(page, verdict, &verdict->warnings.items[i]);
}

/* The first finding is told in full, and the others by their headlines. */
static const char *annotations_at(const Findings *findings, Place place) {
    const char *marks = "";
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (place_same_line(finding->place, place))
            marks = format_text("%s<p class='error'><b>%s</b> %s</p>", marks, escaped(finding->message),
                                i ? "" : escaped(finding->detail));
        for (int j = 0; i == 0 && j < finding->related_count; j++)
            if (place_same_line(finding->related[j].place, place))
                marks = format_text("%s<p class='note'>%s</p>", marks, escaped(finding->related[j].note));
    }
    return marks;
}

static void write_source(FILE *page, const void *subject) {
    const Verdict *verdict = ((const Graded *)subject)->verdict;
    for (size_t i = 0; i < verdict->lab->student_files.count; i++) {
        Place place = {.file = verdict->lab->student_files.items[i]};
        const char *text = read_file(place.file, NULL);
        Words lines = text_lines(text ? text : "");
        fprintf(page, "<h2>%s</h2>\n<ol class='source'>\n", escaped(name_of(place.file)));
        while ((size_t)place.line < lines.count) {
            const char *line = lines.items[place.line++];
            const char *marks = annotations_at(&verdict->findings, place);
            fprintf(page, "<li id='file%zu-line%d'%s><code>%s</code>%s</li>\n", i, place.line,
                    *marks ? " class='marked'" : "", escaped(line), marks);
        }
        fputs("</ol>\n", page);
    }
}

static void write_cases(FILE *page, const void *subject) {
    const Verdict *verdict = ((const Graded *)subject)->verdict;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        const LabCase *lab_case = &verdict->lab->cases.items[i];
        bool passed = verdict->cases[i].passed;
        fprintf(page, "<tr><td class='%s'>%s</td><td>%s</td><td>%d</td><td>%d / %d</td><td>%s</td></tr>\n",
                passed ? "pass" : "fail", passed ? "pass" : "FAIL", escaped(lab_case->name), lab_case->ranks,
                passed ? lab_case->points : 0, lab_case->points, escaped(verdict_reason(verdict, i)));
    }
}

static void write_budget_rows(FILE *page, const void *subject) {
    const Tuning *tuning = subject;
    for (size_t i = 0; i < tuning->spendings.count; i++) {
        const Spending *spending = &tuning->spendings.items[i];
        fprintf(page,
                "<tr><td class='%s'>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                spending->met ? "pass" : "fail", spending->met ? "met" : "OVER",
                escaped(spending->lab_case->name), spending->budget->measure->words,
                with_commas(spending->spent).text, with_commas((uint64_t)spending->budget->limit).text,
                spending_points(spending));
    }
}

static bool leads_with_picture(const Findings *findings, Place place, PictureKind kind) {
    return findings->count && findings->items[0].picture.kind == kind &&
           place_same_line(findings->items[0].place, place);
}

/* For each kind of memory, the line that spends the most there. */
static void write_accesses(FILE *page, const void *subject) {
    static const char *const measure_names[] = {"global_sectors", "shared_wavefronts"};
    const Tuning *tuning = subject;
    for (size_t i = 0; i < COUNT_OF(measure_names); i++) {
        const Measure *measure = measure_named(measure_names[i]);
        CostlyLines lines = profile_ranked(&tuning->profile, measure->counters);
        if (lines.count == 0) continue;
        Picture picture = picture_of_line(lines.items, measure->picture);
        fputs("<p>", page);
        write_place(page, tuning->verdict.lab, lines.items->place);
        bool drawn = leads_with_picture(&tuning->verdict.findings, lines.items->place, picture.kind);
        fprintf(page, "spends the most %s: %s%s.</p>\n", measure->words,
                escaped(measure->remark(lines.items)), drawn ? ", as drawn above" : "");
        if (!drawn) draw_picture(page, &picture);
        free(lines.items);
    }
}

static void write_times(FILE *page, const void *subject) { fputs(escaped(tuning_times(subject)), page); }

static void write_budgets(FILE *page, const void *subject) {
    static const Gap gaps[] = {
        {"rows", write_budget_rows}, {"times", write_times}, {"accesses", write_accesses}};
    const Tuning *tuning = ((const Graded *)subject)->tuning;
    if (tuning && tuning->spendings.count)
        fill_template(page, kit_path("grader/clinic/report/budgets.html"), gaps, COUNT_OF(gaps), tuning);
}

static void write_graded(const char *path, Graded graded) {
    static const Gap gaps[] = {{"lab", write_lab},           {"score", write_score},
                               {"findings", write_findings}, {"budgets", write_budgets},
                               {"source", write_source},     {"cases", write_cases}};
    write_page(path, kit_path("grader/clinic/report/page.html"), gaps, COUNT_OF(gaps), &graded);
}

void report_write_html(const char *path, const Verdict *verdict) {
    write_graded(path, (Graded){verdict, NULL});
}

void report_write_tuning_html(const char *path, const Tuning *tuning) {
    write_graded(path, (Graded){&tuning->verdict, tuning});
}
