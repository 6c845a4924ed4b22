/* The main function of every lab's suite. suite/protocol.h says how it is run. */
#include "suite/case_input.h"
#include "suite/evidence.h"
#include "suite/protocol.h"
#include "suite/suite.h"

#include <jansson.h>
#include <string.h>
#include <sys/mman.h>

enum { PATH_SIZE = 4096, FEW_VALUES = 9, MANY_VALUES = 40 };

static const json_t *planned;
static const char *folder;
static uint64_t seed;
static int current_case;
static FILE *evidence_log; /* from the tests' processes to this one: [case, fields] for each addition */

int case_ranks(void) {
    return (int)json_integer_value(json_object_get(json_array_get(planned, (size_t)current_case), "ranks"));
}

void evidence_add(json_t *fields) {
    json_t *entry = json_pack("[io]", current_case, fields);
    json_dumpf(entry, evidence_log, 0);
    fflush(evidence_log);
    json_decref(entry);
}

static Arrays draw_case(int index) {
    current_case = index;
    const json_t *one = json_array_get(planned, (size_t)index);
    json_t *keys = json_object_get(one, "input"), *value = NULL;
    CaseInput chosen = {.where = json_string_value(json_object_get(one, "where")),
                        .keys = HOST_ARRAY(CaseKey, json_object_size(keys)),
                        .seed = seed << 32 | (uint64_t)json_integer_value(json_object_get(one, "number"))};
    const char *name = NULL;
    json_object_foreach(keys, name, value) {
        json_int_t number = json_integer_value(value);
        chosen.keys[chosen.key_count++] =
            (CaseKey){.name = name,
                      .spelling = json_dumps(value, JSON_ENCODE_ANY),
                      .text = json_string_value(value),
                      .is_number = json_is_integer(value) && number == (int)number,
                      .number = (int)number};
    }
    return case_draw(chosen);
}

static int write_inputs(void) {
    for (int index = 0; index < (int)json_array_size(planned); index++) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%s/input-%d", folder, index);
        Arrays input = draw_case(index);
        if (!arrays_save(&input, path)) {
            perror(path);
            return SUITE_BROKEN;
        }
        arrays_free(&input);
    }
    return EXIT_SUCCESS;
}

static int show_input(int index) {
    Arrays input = draw_case(index);
    return json_dumpf(json_pack("{so}", "input", describe_input(&input, MANY_VALUES)), stdout, 0) == 0
               ? EXIT_SUCCESS
               : SUITE_BROKEN;
}

START_TEST(the_answer_is_right) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/answer-%d", folder, _i);
    Arrays input = draw_case(_i), answer;
    json_int_t bytes = 0;
    for (int i = 0; i < input.count; i++) bytes += (json_int_t)input.arrays[i].bytes;
    evidence_add(json_pack("{sI so}", "input_bytes", bytes, "input", describe_input(&input, FEW_VALUES)));
    ck_assert_msg(arrays_load(&answer, path), "the program gave no answer");
    judge_answer(&input, &answer);
}
END_TEST

static void attach_evidence(json_t *verdicts, int first) {
    rewind(evidence_log);
    for (json_t *entry; (entry = json_loadf(evidence_log, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(entry)) {
        json_int_t index = json_integer_value(json_array_get(entry, 0));
        json_t *verdict = json_array_get(verdicts, (size_t)(index - first));
        if (json_is_object(verdict)) json_object_update(verdict, json_array_get(entry, 1));
    }
}

/* A message that quotes an answer's bytes need not be UTF-8, and must fail its case all the same. */
static json_t *failure(const char *message) {
    json_t *why = json_string(message);
    return json_pack("{so}", "why", why ? why : json_string("the answer holds bytes that are not text"));
}

static int judge_answers(int first, int count) {
    evidence_log = fdopen(memfd_create("evidence", 0), "w+"); /* tmpfile needs room in /tmp */
    if (!evidence_log) {
        perror("a temporary file");
        return SUITE_BROKEN;
    }
    Suite *suite = suite_create("lab");
    TCase *cases = tcase_create("cases");
    tcase_set_timeout(cases, 0);
    tcase_add_loop_test(cases, the_answer_is_right, first, first + count);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run(runner, "lab", "cases", CK_SILENT);
    if (srunner_ntests_run(runner) != count) return SUITE_BROKEN;

    json_t *verdicts = json_array();
    TestResult **results = srunner_results(runner);
    for (int i = 0; i < count; i++) {
        if (tr_rtype(results[i]) == CK_ERROR) {
            fprintf(stderr, "the suite itself failed on case %d: %s\n", first + i + 1, tr_msg(results[i]));
            return SUITE_BROKEN;
        }
        json_array_append_new(verdicts,
                              tr_rtype(results[i]) == CK_PASS ? json_null() : failure(tr_msg(results[i])));
    }
    attach_evidence(verdicts, first);
    return json_dumpf(verdicts, stdout, 0) == 0 ? EXIT_SUCCESS : SUITE_BROKEN;
}

int main(int argc, char **argv) {
    const json_t *plan = argc >= 3 ? json_loadf(stdin, 0, NULL) : NULL;
    if (!plan) {
        fputs("a suite is run by `clinic check`\n", stderr);
        return SUITE_BROKEN;
    }
    planned = json_object_get(plan, "cases");
    seed = (uint64_t)json_integer_value(json_object_get(plan, "seed"));
    folder = argv[2];
    if (strcmp(argv[1], "draw") == 0) return write_inputs();
    if (argc > 3 && strcmp(argv[1], "show") == 0) return show_input((int)strtol(argv[3], NULL, 10));
    if (argc > 3) return judge_answers((int)strtol(argv[3], NULL, 10), 1);
    return judge_answers(0, (int)json_array_size(planned));
}
