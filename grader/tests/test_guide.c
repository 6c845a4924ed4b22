/* Follows the guide to writing a lab: saves each file that it shows, and runs the self-check on the result.
 */
#include "tests/harness/test.h"

#include "clinic/system/pattern.h"

/* A file is a line with only its name in backticks, and the fenced block after it. Returns how many there
 * were. */
static int save_files(char *guide) {
    const char *name = NULL, *text = NULL;
    int saved = 0;
    Match match;
    for (const char *line; (line = next_line(&guide));) {
        if (!text && pattern_find("^`([^` ]+/[^` ]+)`$", line, &match)) {
            name = format_text("%s", match.group[1]);
        } else if (name && starts_with(line, "```") && text) {
            write_text(name, text);
            name = text = NULL;
            saved++;
        } else if (name && starts_with(line, "```")) {
            text = "";
        } else if (text) {
            text = format_text("%s%s\n", text, line);
        }
    }
    return saved;
}

TEST(the_guides_lab_passes_the_self_check) {
    ck_assert_int_eq(save_files(read_file(kit_path("handouts/writing-a-lab.md"), NULL)), 8);
    Outcome record = CLINIC("starters", "labs/count");
    ASSERT_STATUS(record, 0);
    Command runner = {0};
    WORDS_ADD(&runner.words, kit_path("build/tests/runner"), "--jobs", "1", "labs/count");
    Outcome self_check = command_outcome(runner);
    ASSERT_STATUS(self_check, 0);
    ASSERT_CONTAINS(self_check.out, "6 passed, 0 failed");
    Outcome run =
        CLINIC("run", "--lab", "labs/count", "--source", "solutions/count", "-n", "2", "--", "1000");
    ck_assert_str_eq(run.out, "500\n");
}
