#include "clinic/report/junit.h"

#include "base/fields.h"
#include "base/phrase.h"
#include "clinic/judge/judge.h"
#include "clinic/report/markup.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *lab, *tests;
    int count, failures;
} Junit;

/* XML takes only UTF-8, and a program may have printed anything. */
static const char *xml(const char *text) { return escaped(json_string_value(json_lenient_string(text))); }

static const char *in_full(const Finding *finding) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) out_of_memory();
    if (finding) print_finding(stream, finding);
    fclose(stream);
    return text;
}

/* `why` is NULL for a test that passed. */
static void add_test(Junit *report, const char *name, const char *why, FindingKind kind,
                     const char *details) {
    const char *failure = why ? format_text("<failure message=\"%s\" type=\"%s\">%s</failure>", xml(why),
                                            finding_kind_name(kind), xml(details))
                              : "";
    report->tests = format_text("%s    <testcase classname=\"%s\" name=\"%s\">%s</testcase>\n", report->tests,
                                report->lab, xml(name), failure);
    report->count++;
    report->failures += why != NULL;
}

void report_write_junit(const char *path, const Verdict *verdict, const Tuning *tuning) {
    Junit report = {.lab = xml(verdict->lab->name), .tests = ""};
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        const CaseVerdict *result = &verdict->cases[i];
        const Finding *first = !verdict->built          ? verdict->findings.items
                               : result->findings.count ? result->findings.items
                                                        : NULL;
        add_test(&report, verdict->lab->cases.items[i].name,
                 result->passed ? NULL : verdict_reason(verdict, i), first ? first->kind : KIND_TIMEOUT,
                 in_full(first));
    }
    for (size_t i = 0; tuning && i < tuning->spendings.count; i++) {
        const Spending *one = &tuning->spendings.items[i];
        add_test(&report, format_text("%s: %s", one->lab_case->name, one->budget->measure->words),
                 one->met ? NULL
                          : format_text("spent %s of %s", with_commas(one->spent).text,
                                        with_commas((uint64_t)one->budget->limit).text),
                 KIND_OVER_BUDGET, one->budget->measure->idea);
    }
    const char *text =
        format_text("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                    "  <testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"0\">\n"
                    "    <properties><property name=\"score\" value=\"%d\"/><property name=\"seed\" "
                    "value=\"%u\"/></properties>\n"
                    "%s  </testsuite>\n</testsuites>\n",
                    report.lab, report.count, report.failures, tuning ? tuning->score : verdict->score,
                    verdict->seed, report.tests);
    write_file(path, text, strlen(text));
}
