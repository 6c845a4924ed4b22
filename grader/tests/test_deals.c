/* A starter for each student, from the labs' pools. */
#include "clinic/course/course.h"
#include "clinic/course/deal.h"
#include "clinic/course/starter.h"
#include "clinic/course/triage.h"
#include "tests/harness/test.h"

#define LAB "course/labs/vector-add"

enum { STUDENTS = 30, LEAST_POOL = 200 };

static const char *all_text(const Starter *starter) {
    const char *text = "";
    for (size_t i = 0; i < starter->files.count; i++)
        text = format_text("%s%s", text, without_deal_line(starter->files.items[i].text));
    return text;
}

static const char *solution_text(const Starter *starter) {
    const char *text = "";
    for (size_t i = 0; i < starter->files.count; i++)
        text = format_text(
            "%s%s\n\n", text,
            text_of(format_text("%s/%s", lab_solution(starter->folder), starter->files.items[i].name)));
    return text;
}

TEST(every_deal_has_each_bug_in_its_place_and_cures_to_the_solution) {
    Words labs = course_labs(kit_path("labs"));
    size_t bugs = 0;
    for (size_t i = 0; i < labs.count; i++) {
        Starter common = starter_open(labs.items[i]);
        Words different = {0};
        bugs += common.bugs.count + common.pool.count;
        for (int student = 0; student < 2 * STUDENTS; student++) {
            Deal deal = {format_text("s%d", student % STUDENTS), student / STUDENTS};
            Starter own = starter_dealt(&common, deal),
                    cured = starter_keeping(&own, allocate(own.bugs.count, sizeof(bool)));
            ck_assert(deal.practice ? own.bugs.count > common.bugs.count
                                    : own.bugs.count == common.bugs.count);
            ck_assert_msg(same_text(all_text(&cured), solution_text(&common)), "%s, deal %d", labs.items[i],
                          student);
            if (!deal.practice && !words_hold(&different, all_text(&own)))
                WORDS_ADD(&different, all_text(&own));
        }
        ck_assert_uint_gt(different.count, STUDENTS / 2);
    }
    ck_assert_uint_ge(bugs, LEAST_POOL);
}

/* Otherwise one starter would show another's cure. */
TEST(every_bug_has_three_spellings_and_none_is_right_where_another_is_wrong) {
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        Starter common = starter_open(labs.items[i]);
        for (size_t j = 0; j < common.bugs.count; j++) {
            int spellings = 1;
            for (const PoolBug *one = common.pool.items; one < common.pool.items + common.pool.count; one++) {
                if (one->instead_of != (int)j + 1) continue;
                spellings++;
                ck_assert_msg(one->bug.cure.start == common.bugs.items[j].cure.start ||
                                  span_disturbs(one->bug.cure, common.bugs.items[j].cure),
                              "%s", one->bug.name);
            }
            ck_assert_msg(spellings >= 3, "%s", common.bugs.items[j].name);
        }
    }
}

TEST(a_record_deals_as_the_solution_does_and_names_no_bug) {
    ASSERT_STATUS(CLINIC("init", "course"), 0);
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *laid = format_text("course/labs/%s", name_of(labs.items[i]));
        Starter common = starter_open(labs.items[i]), recorded = starter_open(real_path(laid));
        Starter one = starter_dealt(&common, (Deal){"ann", 2}),
                other = starter_dealt(&recorded, (Deal){"ann", 2});
        ck_assert(same_text(all_text(&one), all_text(&other)));
        for (size_t j = 0; j < one.bugs.count; j++) {
            ck_assert_int_eq(one.bugs.items[j].symptom.line, other.bugs.items[j].symptom.line);
            ck_assert_ptr_null(strstr(text_of(format_text("%s/" STARTER_RECORD, laid)),
                                      format_text("\"%s\"", one.bugs.items[j].name)));
        }
    }
}

static Starter vector_add_for(const char *student, int practice) {
    Starter common = starter_open(kit_path("labs/vector-add"));
    return starter_dealt(&common, (Deal){student, practice});
}

TEST(init_deals_by_the_id_and_hints_and_skip_follow_it) {
    ASSERT_STATUS(CLINIC("init", "course", "vector-add", "--student", " Ann "), 0);
    ASSERT_STATUS(CLINIC("init", "course", "vector-add"), 0);
    Starter own = vector_add_for("ann", 0);
    ck_assert_str_eq(text_of(LAB "/add.cu"), own.files.items[0].text);
    ASSERT_CONTAINS(CLINIC("progress", "course/labs").out, "not started");
    ASSERT_CONTAINS(CLINIC("hint", LAB).out, "planted bug");
    const char *said = "";
    for (size_t i = 0; i < own.bugs.count; i++)
        said = format_text("%s%s", said, CLINIC("skip", LAB, "--bug", format_text("%zu", i + 1)).out);
    for (size_t i = 0; i < own.bugs.count; i++) ASSERT_CONTAINS(said, own.bugs.items[i].title);
    ASSERT_CONTAINS(said, "is now 100");
    ck_assert_str_eq(deal_named_in(text_of(LAB "/add.cu")).student, "ann");
}

TEST(again_deals_a_fresh_set_and_keeps_the_work) {
    ASSERT_STATUS(CLINIC("init", "course", "vector-add", "--student", "ann"), 0);
    write_text(LAB "/add.cu", "my work");
    ASSERT_CONTAINS(CLINIC("again", LAB).out, "saved/1/");
    ck_assert_str_eq(text_of(LAB "/saved/1/add.cu"), "my work");
    Starter graded = vector_add_for("ann", 0), practice = vector_add_for("ann", 1);
    ck_assert_str_eq(text_of(LAB "/add.cu"), practice.files.items[0].text);
    for (size_t i = 0; i < graded.bugs.count; i++)
        ck_assert_str_ne(graded.bugs.items[i].name, practice.bugs.items[i].name);
    ASSERT_CONTAINS(CLINIC("again", LAB).out, "Practice set 2");
    ASSERT_STATUS(CLINIC("reset", LAB), 0);
    ck_assert_str_eq(text_of(LAB "/add.cu"), graded.files.items[0].text);
}

TEST(without_hints_nothing_says_where_the_bugs_are) {
    ASSERT_STATUS(CLINIC("init", "course", "vector-add", "--student", "ann", "--hints", "0"), 0);
    const json_t *record = json_load_file(LAB "/" STARTER_RECORD, 0, NULL);
    ck_assert_uint_eq(json_array_size(json_object_get(record, "bugs")) +
                          json_array_size(json_object_get(record, "pool")),
                      0);
    ASSERT_CONTAINS(CLINIC("hint", LAB, "--bug", "1").err, "gives no hints");
    write_text(LAB "/add.cu", "my work");
    ASSERT_STATUS(CLINIC("reset", LAB), 0);
    ck_assert_str_eq(text_of(LAB "/add.cu"), vector_add_for("ann", 0).files.items[0].text);
}

TEST(a_blank_release_holds_none_of_the_code) {
    ASSERT_STATUS(CLINIC("init", "course", "vector-add", "--blank"), 0);
    ck_assert_str_eq(RUN("grep", "-rl", "cudaMemcpy", LAB).out, "");
    ASSERT_STATUS(CLINIC("reset", LAB), 0);
    ASSERT_CONTAINS(text_of(LAB "/add.cu"), "Your code goes here");
}

TEST(an_id_cannot_end_its_comment) {
    ASSERT_STATUS(CLINIC("init", "course", "vector-add", "--student", "a */ b"), 2);
    ASSERT_STATUS(CLINIC("init", "course", "vector-add", "--student", "a\nb"), 2);
    ck_assert(!is_folder("course"));
    ck_assert_str_eq(
        deal_named_in(vector_add_for(deal_student("Zoë O'Neil@x.edu"), 3).files.items[0].text).student,
        "zoë o'neil@x.edu");
}
