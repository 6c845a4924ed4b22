#include "clinic/report/wrong_answer.h"

#include "base/fields.h"
#include "base/phrase.h"
#include "clinic/judge/evidence.h"

#include <string.h>

enum { MOST_INPUT_LINES = 3 };

const char *describe_sizes(const LabCase *lab_case) {
    const char *sizes = "", *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(lab_case->input, key, value) {
        const char *text =
            json_is_string(value) ? json_string_value(value) : json_dumps(value, JSON_ENCODE_ANY);
        sizes = format_text("%s%s = %s, ", sizes, key, text);
    }
    return format_text("%son %s", sizes, counted((uint64_t)lab_case->ranks, "rank").text);
}

/* One row of the table. A star marks each wrong value. */
static const char *sample_row(const json_t *samples, const char *title, const char *key) {
    const char *row = format_text("    %-8s", title);
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        size_t width = strlen(text_at(sample, "at"));
        if (strlen(text_at(sample, "expected")) > width) width = strlen(text_at(sample, "expected"));
        if (strlen(text_at(sample, "actual")) > width) width = strlen(text_at(sample, "actual"));
        bool starred = strcmp(key, "actual") == 0 && flag_at(sample, "wrong");
        row = format_text("%s %*s%c", row, (int)width, text_at(sample, key), starred ? '*' : ' ');
    }
    return row;
}

static const char *describe_pattern(const json_t *evidence) {
    const char *where = text_at(evidence, "where"), *how = text_at(evidence, "how");
    if (*where && *how) return format_text("Wrong: %s. Each wrong value is %s.\n", where, how);
    if (*where) return format_text("Wrong: %s.\n", where);
    if (!*how) return "";
    return format_text("%s is %s.\n",
                       json_object_get(evidence, "samples") ? "Each wrong value" : "Your answer", how);
}

/* The smallest input may be on many ranks, where several bugs mix. */
static const char *describe_one_rank_failure(const Verdict *verdict) {
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        const LabCase *lab_case = &verdict->lab->cases.items[i];
        if (lab_case->ranks == 1 && has_wrong_answer(&verdict->cases[i]))
            return format_text("Case %d, \"%s\", is wrong on a single rank. That may be easier to follow.\n",
                               lab_case->number + 1, lab_case->name);
    }
    return "";
}

const char *describe_wrong_answer(const Verdict *verdict) {
    const CaseVerdict *smallest = smallest_wrong_case(verdict);
    if (!smallest) return "";
    const LabCase *lab_case = &verdict->lab->cases.items[smallest - verdict->cases];
    if (verdict->lead.is_shrunk && verdict->lead.result->evidence) {
        smallest = verdict->lead.result;
        lab_case = &verdict->lead.suite->lab->cases.items[verdict->lead.index];
    }
    const json_t *input = json_object_get(smallest->evidence, "input");
    const json_t *samples = json_object_get(smallest->evidence, "samples");
    const char *sizes = describe_sizes(lab_case);
    const char *text = format_text("The smallest input that fails: %s\n", sizes);
    for (size_t i = 0, shown = 0; i < json_array_size(input) && shown < MOST_INPUT_LINES; i++) {
        const char *line = json_string_value(json_array_get(input, i));
        if (!line || strstr(format_text(", %s", sizes), format_text(", %s,", line)))
            continue; /* said already */
        text = format_text("%s    %s\n", text, line);
        shown++;
    }
    if (samples)
        text =
            format_text("%s%s\n%s\n%s\n", text, sample_row(samples, "", "at"),
                        sample_row(samples, "expected", "expected"), sample_row(samples, "actual", "actual"));
    return format_text("%s%s%s", text, describe_pattern(smallest->evidence),
                       lab_case->ranks > 1 ? describe_one_rank_failure(verdict) : "");
}
