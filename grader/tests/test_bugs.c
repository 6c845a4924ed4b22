/* A lab's bugs.json: the starter that it makes, what a student is handed, and what its author is told. */
#include "clinic/course/starter.h"
#include "tests/harness/test.h"

#define LAB "kit/labs/toy"

static const char solution[] = "int twice(int x) {\n    int y = x;\n    y *= 2;\n\n    return y;\n}\n";
static const char starter[] = "int twice(int x) {\n    int y = x;\n\n    return y / 0;\n}\n";

static const char bugs[] = "{\"format\": 1, \"bugs\": [\n"
                           " {\"name\": \"by-zero\", \"title\": \"a division\", \"find\": \"return y;\", "
                           "\"replace\": \"return y / 0;\",\n"
                           "  \"kind\": \"crash\", \"at\": \"y / 0\", \"hints\": [\"A1\", \"A2\", \"A3\"], "
                           "\"explanation\": [\"One.\", \"Two.\"]},\n"
                           " {\"name\": \"not-doubled\", \"title\": \"a lost line\", \"find\": \"    y *= "
                           "2;\\n\", \"replace\": \"\",\n"
                           "  \"kind\": \"wrong-answer\", \"case\": \"only\", \"hints\": [\"B1\", \"B2\", "
                           "\"B3\"], \"explanation\": [\"Three.\"]}]}\n";

static void write_lab(const char *bugs_text) {
    write_text(LAB "/lab.json", "{\"format\": 1, \"title\": \"toy\", \"files\": [\"twice.c\"], \"cases\": ["
                                "{\"name\": \"only\", \"ranks\": 1, \"points\": 100, \"input\": {}}]}");
    write_text("kit/solutions/toy/twice.c", solution);
    write_text("kit/solutions/toy/" BUGS_FILE, bugs_text);
}

TEST(the_starter_is_the_solution_with_every_edit_in_whatever_order) {
    write_lab(bugs);
    Outcome written = CLINIC("starters", LAB);
    ASSERT_STATUS(written, 0);
    ck_assert_str_eq(text_of(LAB "/twice.c"), starter);
    ck_assert_int_eq(starter_open(LAB).bugs.items[0].symptom.line, 4);
}

TEST(writing_a_starter_keeps_what_was_there) {
    write_lab(bugs);
    write_text(LAB "/twice.c", "my work\n");
    ASSERT_CONTAINS(CLINIC("starters", LAB).out, "saved/1/");
    ck_assert_str_eq(text_of(LAB "/saved/1/twice.c"), "my work\n");
}

TEST(an_instructor_gets_each_bug_whole) {
    write_lab(bugs);
    Outcome page = CLINIC("bugs", LAB);
    ASSERT_CONTAINS(page.out, "## Bug 1, by-zero: a division\n");
    ASSERT_CONTAINS(page.out, "-    return y / 0;\n+    return y;\n");
    ASSERT_CONTAINS(page.out, "`crash` at line 4");
    ASSERT_CONTAINS(page.out, "3. A3\n\nOne.\n\nTwo.\n");
    ASSERT_CONTAINS(page.out, "`wrong-answer` in the case \"only\"");
}

TEST(a_students_record_has_no_cure_name_or_withheld_hint) {
    write_lab(bugs);
    Starter planted = starter_open(LAB);
    const char *record = starter_record(&planted, 1),
               *secrets[] = {"y *= 2", "by-zero", "a division", "One.", "A2", "B3"};
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        ck_assert_msg(!strstr(record, secrets[i]), "%s", secrets[i]);

    write_text(LAB "/" STARTER_RECORD, record);
    remove_tree("kit/solutions");
    Starter handed_out = starter_open(LAB);
    ck_assert_str_eq(handed_out.files.items[0].text, starter);
    ck_assert_str_eq(handed_out.bugs.items[1].symptom.hints[0], "B1");
}

static const struct {
    const char *from, *to, *error;
} mistakes[] = {
    {"\"return y;\"", "\"return z;\"",
     "bug 1 (\"by-zero\"): the text of \"find\" must occur once in the solution's twice.c"},
    {"\"return y;\"", "\"int\"", "occurs more often"},
    {"\"return y / 0;\"", "\"return y;\"", "\"replace\" changes nothing"},
    {"\"y / 0\"", "\"y\"", "\"at\" must occur once in the starter, and occurs 2 times"},
    {"\"only\"", "\"other\"", "bug 2 (\"not-doubled\"): lab.json has no case \"other\""},
    {"not-doubled", "by-zero", "an earlier bug has that name"},
    {"by-zero", "By Zero", "a name has small letters"},
    {"y *= 2;\\n", "y *= 2;\\n\\n", "an unchanged line must lie between it and \"by-zero\""},
    {"\"crash\"", "\"crush\"", "crush"},
    {"\"title\"", "\"file\": \"other.c\", \"title\"", "other.c is not among the \"files\""},
    {"\"at\"", "\"att\"", "nothing reads \"att\""},
    {"\"hints\"", "\"hint\"", "\"hints\" is missing"},
    {"\"at\": \"y / 0\", ", "", "it needs \"at\""},
    {"\"case\"", "\"at\"", "a wrong answer has no line"},
    {"[\"Three.\"]", "\"Three.\"", "\"explanation\" must list its paragraphs"},
    {"\"A3\"]", "\"A3\"", "bugs.json:3"},
};

TEST_LOOP(a_mistake_in_a_bug_is_named_and_writes_nothing, COUNT_OF(mistakes)) {
    write_lab(replaced(bugs, mistakes[_i].from, mistakes[_i].to));
    Outcome refused = CLINIC("starters", LAB);
    ASSERT_STATUS(refused, 2);
    ASSERT_CONTAINS(refused.err, mistakes[_i].error);
    ck_assert(!is_file(LAB "/twice.c"));
}
