#include "clinic/judge/blame.h"

#include "base/text.h"
#include "clinic/launch/launch.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

static bool is_given(const Lab *lab, const char *file) {
    if (!file || words_hold(&lab->student_files, file)) return false;
    return path_within(file, lab->folder) || path_within(file, real_path(kit_path("common")));
}

static void require_sound_machine(Backend backend, int ranks) {
    static bool proved[MOST_RANKS + 1];
    if (proved[ranks]) return;
    Build build = {.backend = backend};
    WORDS_ADD(&build.sources, kit_path("grader/clinic/build/trial.cu"));
    RankLaunch launch = {.backend = backend,
                         .ranks = ranks,
                         .limits = {.seconds = 30, .memory_bytes = 8LL << 30, .output_bytes = 1 << 20}};
    Findings findings = {0};
    const char *output = "";
    WORDS_ADD(&launch.command, build_program(&build, &findings));
    if (launch.command.count) {
        Trace trace = launch_program(&launch);
        trace_findings(&trace, EVERY_CASE, &findings);
        output = trace.output;
    }
    if (findings.count)
        fail_machine("no MPI program can start here, so nothing was graded: %s\n%s",
                     findings.items[0].message, output);
    proved[ranks] = true;
}

void blame_early_death(const Verdict *verdict, const Trace *trace, Finding *finding) {
    const Lab *lab = verdict->lab;
    if (finding->place.file && words_hold(&lab->student_files, finding->place.file)) return;
    require_sound_machine(verdict->backend, trace->ranks);
    if (finding->place.file || finding->kind != KIND_CRASH || lab->manifest.program) return;
    finding->place.file = lab->student_files.items[0];
    finding_say(finding->detail, "%s", finding->message);
    finding_say(finding->message, "the program died before main began");
    finding_say(finding->idea,
                "Only a file's globals come before main. Look for code that gives a global its first value, "
                "or for a global array of gigabytes, which belongs on the heap.");
}

static bool lies_in_given_code(const Lab *lab, const Findings *findings) {
    if (findings->count == 0 || !is_given(lab, findings->items[0].place.file)) return false;
    for (const Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
        if (finding->place.file && !is_given(lab, finding->place.file)) return false;
        for (const Related *note = finding->related; note < finding->related + finding->related_count; note++)
            if (note->place.file && !is_given(lab, note->place.file)) return false;
    }
    return true;
}

const Finding *finding_in_given_code(const Verdict *verdict) {
    const Lab *lab = verdict->lab;
    if (!verdict->built) {
        /* A student's macro can break a given header, but cannot reach the driver. */
        const Finding *first = &verdict->findings.items[0];
        bool in_driver = is_given(lab, first->place.file) && is_source_file(first->place.file);
        return in_driver && lies_in_given_code(lab, &verdict->findings) ? first : NULL;
    }
    for (size_t i = 0; i < lab->cases.count; i++)
        if (lies_in_given_code(lab, &verdict->cases[i].findings)) return &verdict->cases[i].findings.items[0];
    return NULL;
}

/* The student's code may leave out a function that the driver calls, free or close what the driver owns, keep
 * the driver waiting, or use up its time. The linker's errors are those with no column. */
bool students_code_could_cause(const Finding *finding) {
    return (finding->kind == KIND_BUILD_ERROR && finding->place.column == 0) ||
           finding->kind == KIND_INVALID_POINTER || finding->kind == KIND_TIMEOUT;
}

void fail_for_given_code(const Finding *finding) {
    const char *notes = *finding->detail ? format_text("\n  %s", finding->detail) : "";
    for (const Related *note = finding->related; note < finding->related + finding->related_count; note++) {
        const char *place =
            note->place.file ? format_text("%s:%d: ", note->place.file, note->place.line) : "";
        notes = format_text("%s\n  %s%s", notes, place, note->note);
    }
    fail("%s:%d: %s%s\nThat is in the code that the lab gives, not in yours, so nothing was graded. "
         "If you have changed that file, put it back. If not, tell the lab's author.",
         finding->place.file, finding->place.line, finding->message, notes);
}
