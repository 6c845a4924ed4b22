#include "clinic/judge/suite_run.h"

#include "base/fields.h"
#include "clinic/judge/program_suite.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"
#include "suite/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *input_path(const SuiteRun *suite, size_t index) {
    return format_text("%s/input-%zu", suite->folder, index);
}

/* `only` is a case's number, or NULL. */
static const char *run_step(const SuiteRun *suite, const char *step, const char *only, int *status) {
    Command command = {.input = suite->plan};
    WORDS_ADD(&command.words, suite->program, step, suite->folder, only);
    WORDS_ADD(&command.environment, "CK_INCLUDE_TAGS", "CK_EXCLUDE_TAGS", "CK_LOG_FILE_NAME");
    WORDS_ADD(&command.environment,
              format_text("TEMP=%s", folder_of(suite->plan))); /* Check ignores TMPDIR */
    const char *output = process_capture(command, status);
    if (*status != 0) heed_advice(room_to_build());
    if (*status != 0) heed_advice(room_complaint(output));
    if (*status == SUITE_BAD_INPUT) fail("%s", output);
    return output;
}

static const char *write_plan(const Lab *lab, uint32_t seed) {
    json_t *cases = json_array();
    for (const LabCase *one = lab->cases.items; one < lab->cases.items + lab->cases.count; one++)
        json_array_append_new(cases,
                              json_pack("{sO si si so}", "input", one->input, "number", one->number, "ranks",
                                        one->ranks, "where", json_lenient_string(one->where)));
    char *plan = json_dumps(json_pack("{sI so}", "seed", (json_int_t)seed, "cases", cases), 0);
    const char *path = format_text("%s/plan.json", scratch_folder("plan"));
    write_file(path, plan, strlen(plan));
    free(plan);
    return path;
}

SuiteRun suite_draw_inputs(const Lab *lab, uint32_t seed) {
    if (lab->manifest.program) return program_suite_open(lab);
    return suite_draw_more(&(SuiteRun){.program = build_suite(format_text("%s/suite.c", lab->folder))}, lab,
                           seed);
}

SuiteRun suite_draw_more(const SuiteRun *built, const Lab *lab, uint32_t seed) {
    SuiteRun suite = {.lab = lab,
                      .program = built->program,
                      .plan = write_plan(lab, seed),
                      .folder = scratch_folder("cases"),
                      .judged = json_object()};
    int status = 0;
    const char *output = run_step(&suite, "draw", NULL, &status);
    if (status == 0) return suite;
    size_t failed = 0;
    while (failed + 1 < lab->cases.count && is_file(input_path(&suite, failed))) failed++;
    fail("%s: the lab's suite failed (status %d) as it drew this input, %s, so nothing was graded:\n%s",
         lab->cases.items[failed].where, status, json_dumps(lab->cases.items[failed].input, 0), output);
}

static json_t *judge(const SuiteRun *suite, const char *only) {
    int status = 0;
    const char *output = run_step(suite, "judge", only, &status);
    if (status != 0) fail("the lab's suite failed (status %d), so nothing was graded:\n%s", status, output);
    json_t *verdicts = json_loads(output, 0, NULL);
    if (json_array_size(verdicts) != (only ? 1 : suite->lab->cases.count))
        fail("the lab's suite gave no verdicts:\n%s", output);
    return verdicts;
}

static const char *answer_key(const SuiteRun *suite, size_t index) {
    return format_text("%zu %s", index, suite_answer_hash(suite, index));
}

static json_t *judge_answer(const SuiteRun *suite, size_t index) {
    if (suite->lab->manifest.program) return program_suite_judge(suite, index);
    const char *key = answer_key(suite, index);
    if (!json_object_get(suite->judged, key))
        json_object_set(suite->judged, key, json_array_get(judge(suite, format_text("%zu", index)), 0));
    return json_object_get(suite->judged, key);
}

json_t *suite_judge_answers(const SuiteRun *suite) {
    bool is_first = suite->judged && json_object_size(suite->judged) == 0;
    json_t *verdicts = is_first ? judge(suite, NULL) : json_array();
    for (size_t i = 0; i < suite->lab->cases.count; i++)
        if (is_first)
            json_object_set(suite->judged, answer_key(suite, i), json_array_get(verdicts, i));
        else
            json_array_append(verdicts, judge_answer(suite, i));
    return verdicts;
}

bool suite_accepts_answer(const SuiteRun *suite, size_t index) {
    return json_is_null(judge_answer(suite, index));
}

Words suite_describe_input(const SuiteRun *suite, size_t index) {
    if (suite->lab->manifest.program) return program_suite_describe(suite, index);
    int status = 0;
    const char *output = run_step(suite, "show", format_text("%zu", index), &status);
    return words_at(json_loads(output, 0, NULL), "input");
}

char *suite_answer_path(const SuiteRun *suite, size_t index) {
    return format_text("%s/answer-%zu", suite->folder, index);
}

const char *suite_answer_hash(const SuiteRun *suite, size_t index) {
    size_t size = 0;
    char *bytes = read_file(suite_answer_path(suite, index), &size),
         *hash = hash_bytes(bytes, bytes ? size : 0);
    free(bytes);
    return hash;
}

int64_t suite_input_bytes(const SuiteRun *suite, size_t index) {
    if (suite->lab->manifest.program) return program_suite_input_bytes(suite, index);
    struct stat file = {0};
    stat(input_path(suite, index), &file);
    return file.st_size;
}

void suite_forget_answer(const SuiteRun *suite, size_t index) { remove(suite_answer_path(suite, index)); }
