#include "clinic/launch/memcheck.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

#include <string.h>

static char *log_path(const char *folder, int rank) {
    return format_text("%s/memcheck-%d.log", folder, rank);
}

/* Some drivers and sandboxes refuse the tool, and then every CUDA call under it fails. */
static bool works_here(const char *tool) {
    Build build = {.backend = BACKEND_GPU, .plain = true};
    Findings errors = {0};
    WORDS_ADD(&build.sources, kit_path("grader/clinic/launch/memcheck_trial.cu"));
    const char *program = build_program(&build, &errors);
    if (!program) return false;
    Command trial = {.output = "/dev/null"};
    WORDS_ADD(&trial.words, tool, "--error-exitcode", "1", program);
    return process_run(&trial) == 0;
}

const char *memcheck_tool(void) {
    static const char *tool;
    static bool sought;
    if (sought) return tool;
    sought = true;
    tool = format_text("%s/compute-sanitizer", toolchain()->cuda_bin);
    if (!is_file(tool)) tool = find_program("compute-sanitizer");
    if (tool && !works_here(tool)) tool = NULL;
    return tool;
}

Words memcheck_words(const char *folder, int rank) {
    Words words = {0};
    /* The gpu back end reports failed calls itself. A rank with no share of the work never starts CUDA. */
    WORDS_ADD(&words, memcheck_tool(), "--tool", "memcheck", "--report-api-errors", "no",
              "--require-cuda-init", "no", "--show-backtrace", "device", "--strip-paths", "no",
              "--print-limit", "64", "--log-file", log_path(folder, rank));
    return words;
}

/* The tool may give a file's name without its folder. */
static const char *student_file_named(const Words *student_files, const char *file) {
    for (size_t i = 0; i < student_files->count; i++)
        if (strcmp(name_of(student_files->items[i]), name_of(file)) == 0) return student_files->items[i];
    return NULL;
}

/* The innermost frame in a student's file, or else the innermost. */
static Place error_place(const char *error, const Words *student_files) {
    Place innermost = {0};
    char *rest = format_text("%s", error);
    Match match;
    for (const char *line; (line = next_line(&rest));) {
        if (!pattern_find("^=+ +(at|Device Frame:).* in (.+):([0-9]+)", line, &match)) continue;
        const char *file = student_file_named(student_files, match.group[2]);
        if (file) return (Place){file, match_number(&match, 3), 0};
        if (!innermost.file) innermost = (Place){real_path(match.group[2]), match_number(&match, 3), 0};
    }
    return innermost;
}

static bool read_error(const char *error, const Words *student_files, Finding *finding) {
    Match what, who, why;
    if (!pattern_find("^=+ ([A-Z].*)$", error, &what) || !pattern_find("^=+ +by (thread .*)$", error, &who))
        return false;
    *finding = (Finding){.kind = KIND_CRASH, .place = error_place(error, student_files)};
    if (starts_with(what.group[1], "Invalid") || strstr(error, "Out-of-range"))
        finding->kind = KIND_OUT_OF_BOUNDS;
    if (strcasestr(error, "misaligned") || strstr(error, " 0x0 is out of bounds"))
        finding->kind = KIND_INVALID_POINTER;
    finding_say(finding->message, "%s, says compute-sanitizer", what.group[1]);
    bool near = pattern_find("^=+ +and is (.*allocation) at 0x[0-9a-f]+ (of size .*)$", error, &why);
    finding_say(finding->detail, "%s%s", who.group[1],
                near ? format_text(": the address is %s, %s", why.group[1], why.group[2]) : "");
    finding_say(finding->idea, "A kernel may touch only the device memory that was allocated for it. The "
                               "simulator can often say more: check again without the gpu back end.");
    return true;
}

/* The log has no cases in it. But a fault in a kernel fails the next CUDA call, and the gpu back end reports
 * that in the right case. So the error takes the place of the rank's last failed call, which it explains. */
static void place_errors(Trace *trace, int rank, const Findings *errors) {
    if (!trace_replace_fatal(trace, rank, &errors->items[0]))
        trace_add(trace, rank, &errors->items[0], STANDING_CAUSE);
}

void memcheck_read(Trace *trace, const char *folder, const Words *student_files) {
    static const char separator[] = "\n========= \n";
    for (int rank = 0; rank < trace->ranks; rank++) {
        char *rest = read_file(log_path(folder, rank), NULL);
        if (rest && starts_with(rest, "========= COMPUTE-SANITIZER")) next_line(&rest);
        Findings errors = {0};
        while (rest && errors.count == 0) {
            char *error = rest, *end = strstr(rest, separator);
            rest = end ? end + strlen(separator) : NULL;
            if (end) *end = '\0';
            Finding finding = {0};
            if (read_error(error, student_files, &finding)) findings_merge(&errors, &finding);
        }
        if (errors.count == 0) continue;
        place_errors(trace, rank, &errors);
        trace->memcheck_found_errors = true;
    }
}
