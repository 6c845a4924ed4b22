/* What the loop needs of every lab in the kit, and the parts of it that work on text alone. */
#include "clinic/course/blank.h"
#include "clinic/course/course.h"
#include "clinic/course/cure.h"
#include "clinic/course/triage.h"
#include "tests/harness/test.h"

enum { MOST_POINTS_FOR_NOTHING = 20 }; /* an empty input may need no code */

TEST(starters_differ_from_their_solutions_by_one_hunk_for_each_bug) {
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        StudentWork work = work_open(labs.items[i], NULL);
        ck_assert_msg(work_is_starter(&work), "%s is out of date. Run: make starters",
                      name_of(labs.items[i]));
        size_t hunks = 0;
        for (const StarterFile *file = work.starter.files.items;
             file < work.starter.files.items + work.starter.files.count; file++) {
            Words solution = file_lines(format_text("%s/%s", lab_solution(labs.items[i]), file->name));
            hunks += find_edits(&solution, &file->lines, SPACING_COUNTS).count;
        }
        ck_assert_uint_eq(hunks, work.starter.bugs.count);
    }
}

TEST(starters_have_notes_on_every_bug) {
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        Starter starter = starter_open(labs.items[i]);
        for (size_t bug = 0; bug < starter.bugs.count; bug++)
            ck_assert_msg(starter.bugs.items[bug].explanation, "%s lacks bug %zu", labs.items[i], bug + 1);
    }
}

static const char *as_on_windows(const char *path) {
    Words lines = file_lines(path);
    return format_text(BYTE_ORDER_MARK "// mine\r\n%s", join_lines(&lines, "\r\n"));
}

TEST(starters_become_their_solutions_cure_by_cure) {
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        StudentWork work = work_open(labs.items[i], ".");
        const StarterFile *files = work.starter.files.items;
        for (size_t j = 0; j < work.starter.files.count; j++)
            work_write(&work, j, as_on_windows(format_text("%s/%s", labs.items[i], files[j].name)));
        for (size_t j = 0; j < work.starter.bugs.count; j++) {
            const Bug *bug = &work.starter.bugs.items[j];
            Cure cure = plan_cure(&work, bug);
            ck_assert_msg(cure.text && place_state(&work, bug) == PLACE_UNTOUCHED, "%s, bug %zu",
                          labs.items[i], j + 1);
            work_write(&work, bug->file, cure.text);
        }
        const char *solution = lab_solution(labs.items[i]);
        for (size_t j = 0; j < work.starter.files.count; j++)
            ck_assert_msg(strcmp(read_file(work_path(&work, j), NULL),
                                 as_on_windows(format_text("%s/%s", solution, files[j].name))) == 0,
                          "%s/%s", solution, files[j].name);
    }
}

TEST(starters_left_blank_build_and_earn_next_to_nothing) {
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *source = scratch_folder("blank");
        Outcome blank = CLINIC("blank", labs.items[i], "--source", source);
        ASSERT_STATUS(blank, 0);
        Outcome check = CLINIC("check", labs.items[i], "--source", source, "--seed", "1");
        ASSERT_STATUS(check, 1);
        ck_assert_msg(strcmp(text_at(outcome_first_finding(&check), "kind"), "build-error") != 0 &&
                          int_at(check.report, "score") <= MOST_POINTS_FOR_NOTHING,
                      "%.3000s", check.out);
    }
}

#define EMPTY "{\n    " BLANK_MARK "\n"

static const struct {
    const char *name, *text, *blank;
} blanks[] = {
    {"a.cu",
     "/* { */ __global__ void f(int *p) { if (*p) { puts(\"}\\\"\"); } /* } */ c = '}'; } // end\nvoid g() { "
     "f(); }",
     "\nvoid g() " EMPTY "}\n"},
    {"a.cu", "enum { A = (1) };\nstruct S { int f() { return 1; } };\n/* Why. */\nvoid *f() { return 0; }",
     "\nvoid *f() " EMPTY "    return {};\n}\n"},
    {"a.cu", "#define M(x) { \\\n x }\nextern \"C\" { void g() { x; } void helper() {} }",
     "\nextern \"C\" {\n\nvoid g() " EMPTY "}\n\n}\n"},
    {"a.c", "static int g(void) { return 1; }\nconst Pair *f(void) { return p; }",
     "\nconst Pair *f(void) " EMPTY "    return (const Pair *){0};\n}\n"},
    {"a.cu", "#include <math.h>\n#include \"own.cuh\"\n#include \"lab.h\" // why\nint main() { return 1; }",
     "#include <math.h>\n#include \"lab.h\"\n\nint main() " EMPTY "    return {};\n}\n"},
    {"own.cuh", "inline int f() { return 1; }", ""},
};

TEST_LOOP(a_blank_keeps_only_what_is_promised, COUNT_OF(blanks)) {
    BlankContext context = {.given = "void *f(); void g (void); int no_helper();"};
    WORDS_ADD(&context.own_files, "own.cuh");
    ck_assert_str_eq(strchr(blank_source(blanks[_i].name, blanks[_i].text, &context), '\n') + 1,
                     blanks[_i].blank);
}

/* The self-check tries whatever shortcuts a lab has, and so would not miss one that is absent. */
TEST(every_lab_proves_its_method_check) {
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *answers = format_text("%s/%s", kit_path("grader/tests/answers"), name_of(labs.items[i]));
        const char *kinds[] = {"cpu", "threads",
                               manifest_read(labs.items[i]).student_shares_work ? "ranks" : NULL};
        for (size_t j = 0; j < COUNT_OF(kinds) && kinds[j]; j++)
            ck_assert_msg(is_file(format_text("%s/shortcut-%s.patch", answers, kinds[j])),
                          "%s has no shortcut-%s.patch", answers, kinds[j]);
    }
}
