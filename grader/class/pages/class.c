#include "class/pages/class.h"

#include "base/fields.h"
#include "base/phrase.h"
#include "base/text.h"
#include "class/basics/text.h"
#include "class/pages/shell.h"
#include "class/pages/tally.h"
#include "clinic/judge/lab.h"
#include "clinic/system/paths.h"

enum { TALLEST_BAR_PIXELS = 120, MOST_FINDINGS = 10 };

static void write_name(FILE *page, const void *subject) {
    fputs(escaped(((const Tally *)subject)->exam->name), page);
}

static void write_figures(FILE *page, const void *subject) {
    const Tally *tally = subject;
    fprintf(page, "%d marked.", tally->marked);
    if (tally->marked)
        fprintf(page, " Mean %.1f, median %s; %d with full marks.", tally->mean, number_text(tally->median),
                tally->spread[SPREAD_BINS - 1]);
}

static void write_spread(FILE *page, const void *subject) {
    const Tally *tally = subject;
    const int width = LAB_POINTS / (SPREAD_BINS - 1);
    int most = 1;
    for (int bin = 0; bin < SPREAD_BINS; bin++) most = tally->spread[bin] > most ? tally->spread[bin] : most;
    for (int bin = 0; bin < SPREAD_BINS; bin++)
        fprintf(page, "<div><b>%s</b><i style='height: %dpx'></i>%d%s</div>\n",
                tally->spread[bin] ? format_text("%d", tally->spread[bin]) : "",
                tally->spread[bin] * TALLEST_BAR_PIXELS / most, bin * width,
                bin < SPREAD_BINS - 1 ? "+" : "");
}

static void write_findings(FILE *page, const void *subject) {
    const Tally *tally = subject;
    for (size_t i = 0; i < tally->findings.count && i < MOST_FINDINGS; i++) {
        const FindingTally *finding = &tally->findings.items[i];
        fprintf(page,
                "<tr><td class='number'>%d</td><td><code class='kind'>%s</code></td><td>%s<br><span "
                "class='faint'>%s</span></td></tr>\n",
                finding->students, escaped(finding->kind), escaped(finding->message), escaped(finding->idea));
    }
    if (tally->findings.count == 0) fputs("<tr><td colspan='3'>None.</td></tr>", page);
}

static void write_cases(FILE *page, const void *subject) {
    const Tally *tally = subject;
    for (const CaseTally *one = tally->cases.items; one < tally->cases.items + tally->cases.count; one++) {
        double percent = 100.0 * one->passed / tally->checked;
        fprintf(page,
                "<tr><td>%s%s</td><td class='number'>%s</td><td class='number'>%d of %d (%.0f%%)</td>"
                "<td class='rate'><span><i style='width: %.0f%%'></i></span></td></tr>\n",
                escaped(one->name), one->is_private ? " <span class='faint'>(private)</span>" : "",
                one->ranks ? format_text("%d", one->ranks) : "", one->passed, tally->checked, percent,
                percent);
    }
}

static const char *link_to(const Person *person) {
    return format_text("<a href='reports/%s'>%s</a>", report_name(person), escaped(person->id));
}

static const char *links_to(const Person *const *people, size_t count) {
    const char *links = "";
    for (size_t i = 0; i < count; i++) links = joined(links, ", ", link_to(people[i]));
    return links;
}

static void write_survivors(FILE *page, const void *subject) {
    const Tally *tally = subject;
    if (!tally->survivors.count) return;
    fputs("<h3>Planted bugs that survived</h3>\n<table class='plain'>\n<tr><th "
          "class='number'>Students</th><th>Bug</th><th>As it was dealt, and to whom</th></tr>\n",
          page);
    for (const BugTally *one = tally->survivors.items, *end = one + tally->survivors.count; one < end;) {
        const char *spellings = "";
        size_t students = 0;
        int number = one->number;
        for (; one < end && one->number == number; students += one->people.count, one++)
            spellings =
                joined(spellings, "<br>",
                       format_text("%s%s <span class='faint'>%s</span>",
                                   one->name ? format_text("<code>%s</code>: ", one->name) : "",
                                   escaped(one->title), links_to(one->people.items, one->people.count)));
        const Starter *common = &tally->exam->starter;
        const char *name =
            (size_t)number <= common->bugs.count ? common->bugs.items[number - 1].name : "for practice";
        fprintf(page, "<tr><td class='number'>%zu</td><td class='kind'>%d%s%s</td><td>%s</td></tr>\n",
                students, number, name ? ", " : "", name ? name : "", spellings);
    }
    fputs("</table>", page);
}

static void write_likenesses(FILE *page, const void *subject) {
    const Likenesses *found = &((const Tally *)subject)->likenesses;
    if (!found->count) return;
    fputs("<h3>To look at</h3>\n<p class='faint'>A likeness proves nothing, and has changed no "
          "mark.</p>\n<ul>\n",
          page);
    for (const Likeness *one = found->items; one < found->items + found->count; one++)
        fprintf(page, "<li>%s &mdash; %s</li>\n", links_to(one->people.items, one->people.count),
                escaped(one->what));
    fputs("</ul>", page);
}

typedef struct {
    Book book; /* first, so that the page's other parts may take the whole for it */
    const Lineages *lineages;
} Class;

static void write_exams(FILE *page, const void *subject) {
    static const Gap gaps[] = {{"name", write_name},           {"figures", write_figures},
                               {"spread", write_spread},       {"findings", write_findings},
                               {"survivors", write_survivors}, {"likenesses", write_likenesses},
                               {"cases", write_cases}};
    const Book *book = subject;
    for (size_t i = 0; i < book->exams.count; i++) {
        Tally tally = tally_exam(book, i, &((const Class *)subject)->lineages[i]);
        write_section(page, "class-exam.html", gaps, COUNT_OF(gaps), &tally);
    }
}

static void write_summary(FILE *page, const void *subject) {
    const Book *book = subject;
    const Sandbox *sandbox = &book->plan->sandbox;
    fprintf(page, "%s, checked on %s with seed %u%s. This page is for the instructor alone.",
            counted(book->people.count, "student").text,
            sandbox->backend == BACKEND_SIM ? "the simulator" : "a GPU", sandbox->seed,
            sandbox->walls == WALLS_NONE ? ", <strong class='fail'>without a sandbox</strong>" : "");
}

static void write_attention(FILE *page, const void *subject) {
    const Book *book = subject;
    const char *absent = NULL;
    bool any = false;
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        if (person_sent_nothing(book, person))
            absent = joined(absent, "; ", escaped(*person->name ? person->name : person->id));
        if (!person_needs_attention(book, person)) continue;
        if (!any) fputs("<div class='notice'><b>For you to decide</b><ul>\n", page);
        any = true;
        fprintf(page, "<li>%s %s &mdash; %s</li>\n", link_to(person), escaped(person->name),
                escaped(person_notes(book, person)));
    }
    if (any) fputs("</ul></div>\n", page);
    if (absent) fprintf(page, "<p><b>Sent nothing:</b> %s</p>", absent);
}

static void write_headings(FILE *page, const void *subject) {
    const Book *book = subject;
    for (size_t i = 0; i < book->exams.count; i++)
        fprintf(page, "<th class='number'>%s</th>", escaped(book->exams.items[i].name));
}

static void write_students(FILE *page, const void *subject) {
    const Book *book = subject;
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        fprintf(page, "<tr><td>%s</td><td>%s</td>", link_to(person), escaped(person->name));
        for (size_t i = 0; i < book->exams.count; i++)
            fprintf(page, "<td class='number'>%s</td>",
                    person->marks[i].has_value ? number_text(person->marks[i].value) : "&ndash;");
        fprintf(page, "<td>%s</td></tr>\n", escaped(person_notes(book, person)));
    }
}

static void write_toolchain(FILE *page, const void *subject) {
    const json_t *tools = ((const Book *)subject)->plan->toolchain;
    fprintf(page, "%s. %s. Grader %.12s.", escaped(text_at(tools, "nvcc")), escaped(text_at(tools, "cc")),
            text_at(tools, "grader"));
}

void write_class_page(const Book *book, const Lineages *lineages, const char *out) {
    static const Gap gaps[] = {{"style", write_style},         {"summary", write_summary},
                               {"attention", write_attention}, {"exams", write_exams},
                               {"headings", write_headings},   {"students", write_students},
                               {"toolchain", write_toolchain}};
    write_page(format_text("%s/index.html", out), kit_path("grader/class/pages/class.html"), gaps,
               COUNT_OF(gaps), &(Class){*book, lineages});
}
