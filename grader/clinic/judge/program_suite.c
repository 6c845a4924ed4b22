#include "clinic/judge/program_suite.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/judge/program.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SHOWN_INPUT = 70, REFERENCE_SECONDS = 300, LARGEST_SIZE = 1 << 24 };

static const ProgramCase *case_at(const SuiteRun *suite, size_t index) {
    return suite->lab->cases.items[index].program;
}

static char *read_lab_file(LabFile file, size_t *size) {
    char *bytes = read_plain_file(file.path, size);
    if (!bytes) fail("cannot read %s", file.path);
    return bytes;
}

static const char *lay_file(LabFile file, const char *path) {
    size_t size = 0;
    char *bytes = read_lab_file(file, &size);
    make_folders(folder_of(path));
    write_file(path, bytes, size);
    free(bytes);
    return path;
}

void program_suite_prepare(const SuiteRun *suite, size_t index, RankLaunch *launch) {
    const ProgramCase *one = case_at(suite, index);
    words_extend(&launch->command, &one->arguments);
    launch->folder = launch->exchange = scratch_folder("work");
    launch->parts_output = true;
    WORDS_ADD(&launch->settings.student_folders, folder_of(launch->settings.student_files.items[0]));
    if (one->input.path)
        launch->input = lay_file(one->input, format_text("%s/input-%zu", suite->folder, index));
    for (const LabFile *file = one->files.items; file < one->files.items + one->files.count; file++)
        lay_file(*file, format_text("%s/%s", launch->folder, file->name));
    /* In a jail the program may be another user. */
    const char *place = one->output ? folder_of(format_text("%s/%s", launch->folder, one->output)) : NULL;
    if (place && make_folders(place) && !same_text(place, launch->folder)) chmod(place, 0777);
}

/* Rank after rank, or NULL if a file was not written. A link could lead to the expected output. */
static const char *output_of(const ProgramCase *one, const RankLaunch *launch, const Trace *trace,
                             int *printers) {
    if (one->output) {
        const char *path = real_path(format_text("%s/%s", launch->folder, one->output));
        return path_within(path, real_path(launch->folder)) ? read_plain_file(path, NULL) : NULL;
    }
    const char *all = "";
    for (size_t rank = 0; rank < trace->printed.count; rank++) {
        *printers += *counted_output(trace->printed.items[rank], &one->rules) != '\0';
        all = format_text("%s%s\n", all, trace->printed.items[rank]);
    }
    return all;
}

/* The first line says how many ranks printed. */
void program_suite_keep_answer(const SuiteRun *suite, size_t index, const RankLaunch *launch,
                               const Trace *trace) {
    int printers = 0;
    const char *output = output_of(case_at(suite, index), launch, trace, &printers);
    const char *answer =
        output ? format_text("%d\n%s", printers, counted_output(output, &case_at(suite, index)->rules))
               : NULL;
    if (answer) write_file(suite_answer_path(suite, index), answer, strlen(answer));
    remove_tree(launch->folder);
}

json_t *program_suite_judge(const SuiteRun *suite, size_t index) {
    const ProgramCase *one = case_at(suite, index);
    char *answer = read_file(suite_answer_path(suite, index), NULL);
    Mismatch mismatch = {one->output ? format_text("the program did not write the file %s", one->output)
                                     : "the program gave no answer",
                         false};
    bool has_several_printers = answer && strtol(answer, &answer, 10) > 1;
    if (answer) mismatch = compare_output(suite->expected.items[index], answer, &one->rules);
    if (!mismatch.why) return json_null();
    OutputRules freely = one->rules;
    freely.any_order = true;
    if (has_several_printers && !compare_output(suite->expected.items[index], answer, &freely).why)
        mismatch.why =
            "the lines are right, but their order is not. MPI promises no order between ranks, so print "
            "from one rank. (A lab that allows any order says \"any_order\": true)";
    Words input = program_suite_describe(suite, index);
    return json_pack("{so sI so sb}", "why", json_lenient_string(mismatch.why), "input_bytes",
                     (json_int_t)program_suite_input_bytes(suite, index), "input", words_to_json(&input),
                     "absurd", mismatch.is_absurd);
}

static const char *describe_file(LabFile file) {
    size_t size = 0;
    char *text = read_lab_file(file, &size);
    if (strlen(text) < size) return format_text("%s: %zu bytes", file.name, size);
    for (char *end = text; (end = strchr(end, '\n')) && end < text + SHOWN_INPUT;) *end = ' ';
    const char *line =
        format_text("%s: %.*s%s", file.name, SHOWN_INPUT, text, size > SHOWN_INPUT ? "..." : "");
    free(text);
    return json_string_value(json_lenient_string(line));
}

Words program_suite_describe(const SuiteRun *suite, size_t index) {
    const ProgramCase *one = case_at(suite, index);
    Words lines = {0};
    if (one->input.path) WORDS_ADD(&lines, describe_file(one->input));
    for (size_t i = 0; i < one->files.count; i++) WORDS_ADD(&lines, describe_file(one->files.items[i]));
    return lines;
}

/* A number among the arguments is mostly a size, and counts as that many. */
int64_t program_suite_input_bytes(const SuiteRun *suite, size_t index) {
    const ProgramCase *one = case_at(suite, index);
    struct stat file;
    int64_t bytes = one->input.path && stat(one->input.path, &file) == 0 ? file.st_size : 0;
    for (size_t i = 0; i < one->files.count; i++)
        bytes += stat(one->files.items[i].path, &file) == 0 ? file.st_size : 0;
    for (size_t i = 0; i < one->arguments.count; i++) {
        long long size = strtoll(one->arguments.items[i], NULL, 10);
        if (size > 0 && size < LARGEST_SIZE) bytes += size;
    }
    return bytes;
}

typedef struct {
    const char *program;
    Words files;
    bool uses_mpi; /* one that does not runs on one rank, whatever the case says */
} Reference;

static _Noreturn void refuse_reference(const char *where, const char *what, const Finding *finding) {
    fail("%s: the reference program %s, so nothing was graded:\n  %s%s%s%s", where, what,
         finding->place.line ? format_text("%s:%d: ", finding->place.file, finding->place.line) : "",
         finding->message, *finding->detail ? ": " : "", finding->detail);
}

static Reference build_reference(const Lab *lab, const char *where) {
    const LabFiles *named = &lab->manifest.program->reference;
    if (!named->count && !is_folder(lab_solution(lab->folder)))
        fail("%s: \"expected\" is missing. Name a file of expected output there, or a program as "
             "\"reference\" at the top",
             where);
    Lab own = named->count ? *lab : lab_open(lab->folder, lab_solution(lab->folder));
    if (named->count) own.student_files = own.student_sources = (Words){0};
    for (size_t i = 0; i < named->count; i++) {
        WORDS_ADD(&own.student_files, named->items[i].path);
        if (is_source_file(named->items[i].name)) WORDS_ADD(&own.student_sources, named->items[i].path);
    }
    Build build = lab_build(&own, BACKEND_SIM);
    Findings errors = {0};
    Reference reference = {build_program(&build, &errors), own.student_files, false};
    if (!reference.program) refuse_reference(lab->manifest.path, "does not build", errors.items);
    words_extend(&build.sources, &own.student_files);
    for (size_t i = 0; i < build.sources.count; i++)
        reference.uses_mpi |= strstr(read_file(build.sources.items[i], NULL), "MPI_") != NULL;
    return reference;
}

static const char *run_reference(const SuiteRun *suite, size_t index, const Reference *reference) {
    const LabCase *lab_case = &suite->lab->cases.items[index];
    RankLaunch launch = plan_program_launch(reference->uses_mpi ? lab_case->ranks : 1, REFERENCE_SECONDS, 0);
    launch.attached = launch.settings.time.counts_host = false;
    if (reference->uses_mpi) launch.settings.conditions = lab_case->settings.conditions;
    launch.settings.conditions.devices = lab_case->settings.conditions.devices;
    launch.settings.student_files = reference->files;
    WORDS_ADD(&launch.command, reference->program);
    program_suite_prepare(suite, index, &launch);
    Trace trace = launch_program(&launch);
    Findings findings = {0};
    trace_findings(&trace, EVERY_CASE, &findings);
    if (findings.count) refuse_reference(lab_case->where, "fails", findings.items);
    int printers = 0;
    const char *output = output_of(lab_case->program, &launch, &trace, &printers);
    /* MPI promises no order between the lines of several ranks. */
    if (printers > 1 && !lab_case->program->states_order) program_case_allow_any_order(lab_case->program);
    if (!output)
        fail("%s: the reference program does not write %s, which \"output\" names", lab_case->where,
             lab_case->program->output);
    return output;
}

SuiteRun program_suite_open(const Lab *lab) {
    SuiteRun suite = {.lab = lab, .folder = scratch_folder("cases")};
    Reference reference = {0};
    for (size_t i = 0; i < lab->cases.count; i++) {
        const LabCase *one = &lab->cases.items[i];
        size_t size = 0;
        const char *text = one->program->expected.path ? read_lab_file(one->program->expected, &size) : NULL;
        if (text && strlen(text) < size)
            fail("%s: \"expected\" must name a file of text, and %s is none", one->where,
                 one->program->expected.name);
        if (!text && !reference.program) reference = build_reference(lab, one->where);
        if (!text) text = run_reference(&suite, i, &reference);
        Words spots = blind_spots(text, &one->program->rules);
        words_extend(&suite.blind_spots, &spots);
        WORDS_ADD(&suite.expected, counted_output(text, &one->program->rules));
    }
    return suite;
}
