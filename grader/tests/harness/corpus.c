/* The corpus: programs with a known verdict, kept as data in grader/tests/corpus/FOLDER. Those in mpi/ and
 * hybrid/ run on 3 ranks. A file's name gives its verdict:
 *
 *     bug-*           exit 1 with at most ten findings. The first is at a line marked `// BUG: KIND...`,
 *                     and of one of those kinds. A related line counts too for a kind that
 *                     has several fair places, such as a race or a deadlock: see kinds_placed_by_taste.
 *     ok-*            exit 0 with no finding, and prints "answer right"
 *     warn-*          a warning, or a finding, at a line marked `// WARN`
 *     unsupported-*   exit 2
 *
 * and comments may ask for more:
 *
 *     // RUN: WORDS   further options for `clinic run`, and the program's arguments after --
 *     // SAYS: TEXT   must appear in stdout or stderr
 *     // ALSO:        this line must be the first finding's, or related to it
 *     // NO-WARNING   there must be none
 *     // NO-LINE: KIND...   in place of BUG, for a finding that can have no line
 *
 * Try some alone with `make corpus FILES="PATH..."`. */
#include "base/fields.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "tests/harness/job.h"
#include "tests/harness/outcome.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FINDINGS = 10 };

static const char kinds_placed_by_taste[] =
    "race deadlock buffer-in-use collective-mismatch type-mismatch unreceived-message leak";

typedef struct {
    int line;
    const char *text;
} Mark;

typedef LIST(Mark) Marks;

static Marks find_marks(const char *file, const char *tag) {
    Marks marks = {0};
    char *rest = read_file(file, NULL);
    const char *line = NULL;
    for (int number = 1; (line = next_line(&rest)); number++) {
        const char *mark = strstr(line, tag);
        if (mark) LIST_ADD(marks, (Mark){number, mark + strlen(tag) + strspn(mark + strlen(tag), " ")});
    }
    return marks;
}

static bool is_at(const json_t *place, const char *file, int line) {
    return strcmp(name_of(text_at(place, "file")), name_of(file)) == 0 && int_at(place, "line") == line;
}

static bool is_related(const json_t *finding, const char *file, int line) {
    const json_t *related = json_object_get(finding, "related");
    for (size_t i = 0; i < json_array_size(related); i++)
        if (is_at(json_array_get(related, i), file, line)) return true;
    return false;
}

static bool is_marked(const json_t *finding, const char *file) {
    const char *kind = text_at(finding, "kind");
    Marks lineless = find_marks(file, "// NO-LINE:"), bugs = find_marks(file, "// BUG:");
    if (lineless.count > 0) return has_word(lineless.items[0].text, kind);
    if (strcmp(name_of(text_at(finding, "file")), name_of(file)) != 0) return false;
    for (size_t i = 0; i < bugs.count; i++) {
        int line = bugs.items[i].line;
        bool placed = is_at(finding, file, line) ||
                      (has_word(kinds_placed_by_taste, kind) && is_related(finding, file, line));
        if (placed && has_word(bugs.items[i].text, kind)) return true;
    }
    return false;
}

static const char *bug_fault(const Outcome *run, const char *file) {
    size_t count = json_array_size(outcome_findings(run));
    if (run->status != 1 || count == 0 || count > MOST_FINDINGS)
        return format_text("exit %d, %zu findings", run->status, count);
    const json_t *first = outcome_first_finding(run);
    if (!is_marked(first, file))
        return format_text("the first finding is %s at line %d, which is not marked so",
                           text_at(first, "kind"), int_at(first, "line"));
    Marks also = find_marks(file, "// ALSO:");
    for (size_t i = 0; i < also.count; i++)
        if (!is_at(first, file, also.items[i].line) && !is_related(first, file, also.items[i].line))
            return format_text("the first finding does not mention line %d", also.items[i].line);
    return NULL;
}

static const char *warning_fault(const Outcome *run, const char *file) {
    const json_t *const lists[] = {json_object_get(run->report, "warnings"), outcome_findings(run)};
    Marks marks = find_marks(file, "// WARN");
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < json_array_size(lists[list]); i++)
            for (size_t j = 0; j < marks.count; j++)
                if (is_at(json_array_get(lists[list], i), file, marks.items[j].line)) return NULL;
    return "there is no warning at a marked line";
}

static const char *fault(const Outcome *run, const char *file) {
    Marks sayings = find_marks(file, "// SAYS:");
    const char *wrong = NULL;
    if (starts_with(name_of(file), "bug-"))
        wrong = bug_fault(run, file);
    else if (starts_with(name_of(file), "warn-"))
        wrong = warning_fault(run, file);
    else if (find_marks(file, "// NO-WARNING").count &&
             json_array_size(json_object_get(run->report, "warnings")))
        wrong = "it has a warning";
    else if (run->status != (starts_with(name_of(file), "ok-") ? 0 : 2))
        wrong = format_text("exit %d", run->status);
    else if (run->status == 0 && !strstr(run->out, "answer right"))
        wrong = "it did not print \"answer right\"";
    for (size_t i = 0; i < sayings.count && !wrong; i++)
        if (!strstr(run->out, sayings.items[i].text) && !strstr(run->err, sayings.items[i].text))
            wrong = format_text("it did not say \"%s\"", sayings.items[i].text);
    return wrong;
}

static JobResult run_corpus_file(const Job *job) {
    const char *file = job->subject;
    Words words = {0};
    WORDS_ADD(&words, "run", "-n", has_word("mpi hybrid", name_of(folder_of(file))) ? "3" : "1", file);
    Marks options = find_marks(file, "// RUN:");
    for (size_t i = 0; i < options.count; i++)
        for (char *rest = format_text("%s", options.items[i].text), *word; (word = strsep(&rest, " "));)
            if (*word) LIST_ADD(words, word);
    LIST_ADD(words, NULL);

    Outcome run = clinic_outcome(words.items, NULL);
    const char *wrong = fault(&run, file);
    if (wrong) printf("%s\n%.600s%.2000s", wrong, run.out, run.err);
    return wrong ? JOB_FAILED : JOB_PASSED;
}

void add_corpus_jobs(Jobs *jobs, const char *file_or_folder) {
    const char *name = name_of(file_or_folder);
    if (is_folder(file_or_folder)) {
        glob_t entries = {0};
        glob(format_text("%s/*", file_or_folder), 0, NULL, &entries);
        for (size_t i = 0; i < entries.gl_pathc; i++)
            add_corpus_jobs(jobs, format_text("%s", entries.gl_pathv[i]));
        globfree(&entries);
    } else if (pattern_find("^(bug|ok|warn|unsupported)-", name, NULL) &&
               (ends_with(name, ".c") || ends_with(name, ".cpp") || ends_with(name, ".cu"))) {
        const char *title = format_text("corpus/%s/%s", name_of(folder_of(file_or_folder)), name);
        LIST_ADD(*jobs, (Job){.name = title, .run = run_corpus_file, .subject = file_or_folder});
    }
}
