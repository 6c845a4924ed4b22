/* A slip in a case's input or settings stops the check. Otherwise the case would run on a default, on which a
 * buggy program may pass. */
#include "tests/harness/test.h"

static Outcome check_starter(const char *lab, const char *from, const char *to) {
    remove_tree("lab");
    ASSERT_STATUS(RUN("cp", "-r", kit_path(format_text("labs/%s", lab)), "lab"), 0);
    write_text("lab/lab.json", replaced(text_of("lab/lab.json"), from, to));
    return CLINIC("check", "./lab");
}

static const struct {
    const char *from, *to, *says;
} slips[] = {
    {"{\"n\": 255}", "{\"N\": 255}", "the key \"N\", which the lab's suite never reads"},
    {"{\"n\": 255}", "{\"n\": \"255\"}", "\"n\" must be a whole number"},
    {"{\"n\": 255}", "{\"n\": 2.55e2}", "\"n\" must be a whole number"},
    {"{\"n\": 255}", "{\"n\": 4294967551}", "\"n\" must be a whole number"},
    {"{\"n\": 255}", "{\"n\": 255, \"values\": true}", "\"values\" must be a text"},
    {"{\"n\": 255}", "{\"n\": 255, \"values\": \"lage\"}", "\"values\" must be one of"},
    {"{\"n\": 255}", "{\"n\": -255}", "as it drew this input, {\"n\": -255}"},
    {"{\"n\": 255}", "[255]", "\"input\" must be an object"},
    {"{\"n\": 255}", "{\"n\": 255}, \"settings\": {\"device\": 2}", "nothing reads the setting \"device\""},
    {"{\"n\": 255}", "{\"n\": 255}, \"settings\": {\"total_steps\": \"9\"}",
     "\"total_steps\" must be a whole"},
    {"{\"n\": 255}", "{\"n\": 255}, \"settings\": {\"devices\": 17}", "\"devices\" can be at most 16"},
    {"{\"n\": 255}", "{\"n\": 255}, \"settings\": [1]", "\"settings\" must be an object"},
};

TEST_LOOP(a_slip_in_a_case_names_the_file_the_case_and_the_key, COUNT_OF(slips)) {
    Outcome check = check_starter("dot-product", slips[_i].from, slips[_i].to);
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "lab/lab.json: case 3 (\"one short of a block\")");
    ASSERT_CONTAINS(check.err, slips[_i].says);
}

TEST(a_misspelt_key_of_the_lab_is_named) {
    Outcome check = check_starter("segmented-sum", "\"settings\"", "\"setings\"");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "nothing reads the key \"setings\". Did you mean \"settings\"?");
}

/* With no edges the suite draws no weight, so it never reads "heaviest" in that case. */
TEST(a_key_that_one_case_does_not_reach_is_allowed_but_typed) {
    ASSERT_STATUS(check_starter("sssp", "\"edges\": 0", "\"heaviest\": 5"), 1);
    Outcome check = check_starter("sssp", "\"edges\": 0", "\"heaviest\": \"5\"");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, "\"heaviest\" must be a whole number");
}
