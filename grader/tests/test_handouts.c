/* The handouts: every page is rendered, no link is broken, the instructor's notes stay out of the site, and
 * the examples are true. */
#include "tests/harness/test.h"

#include "clinic/course/course.h"
#include "clinic/report/markdown.h"
#include "clinic/system/pattern.h"

#include <dirent.h>

static void assert_links_resolve(const char *site, const char *page) {
    char *text = read_file(format_text("%s/%s", site, page), NULL);
    ASSERT_CONTAINS(text, "<title>");
    Match link;
    for (const char *at = text; (at = strstr(at, "=\"")); at++)
        if ((starts_with(at - strlen("href"), "href") || starts_with(at - strlen("src"), "src")) &&
            pattern_find("^=\"([^\"#:]+)[\"#]", at, &link))
            ck_assert_msg(is_file(format_text("%s/%s", site, link.group[1])), "%s links to %s", page,
                          link.group[1]);
}

TEST(every_page_renders_and_its_links_resolve) {
    Command render = {0};
    WORDS_ADD(&render.words, kit_path("grader/tools/ship/site/render.sh"));
    Outcome rendered = command_outcome(render);
    ASSERT_STATUS(rendered, 0);
    const char *site = kit_path("build/handouts"),
               *index = read_file(format_text("%s/index.html", site), NULL);
    ck_assert(!is_folder(format_text("%s/instructor", site)));
    struct dirent **pages = NULL;
    for (int i = 0, count = scandir(site, &pages, NULL, alphasort); i < count; i++) {
        if (!ends_with(pages[i]->d_name, ".html")) continue;
        ASSERT_CONTAINS(index, pages[i]->d_name);
        assert_links_resolve(site, pages[i]->d_name);
    }
}

static int numbered_items(const char *page, const char *heading) {
    const char *section = page_section(kit_path(page), heading);
    ck_assert_msg(section, "%s has no section %s", page, heading);
    Words lines = text_lines(section);
    int items = 0;
    for (size_t i = 0; i < lines.count; i++) items += pattern_find("^[0-9]+\\. ", lines.items[i], NULL);
    return items;
}

TEST(the_instructors_site_answers_every_question_and_shows_every_bug) {
    ASSERT_STATUS(RUN(kit_path("grader/tools/ship/site/render.sh"), "instructor"), 0);
    const char *site = kit_path("build/instructor-site/instructor");
    assert_links_resolve(site, "index.html");
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *lab = name_of(labs.items[i]), *handout = format_text("handouts/%s.md", lab),
                   *page = format_text("%s.html", lab);
        ck_assert_int_eq(numbered_items(format_text("handouts/instructor/%s.md", lab), "Answers"),
                         numbered_items(handout, "Questions"));
        ck_assert_int_ge(numbered_items(handout, "From nothing"), 3);
        assert_links_resolve(site, page);
        ASSERT_CONTAINS(text_of(format_text("%s/index.html", site)), page);
        const char *text = text_of(format_text("%s/%s", site, page));
        ck_assert_msg(strstr(text, "Outcomes") && strstr(text, "minutes to cure") && strstr(text, "Bug 4"),
                      "%s", page);
        ASSERT_CONTAINS(kit_text("handouts/semester.md"), format_text("(%s.md)", lab));
    }
}

/* An example is a line `$ make run ...`. One that needs a file from elsewhere on the machine is left out. */
static int assert_examples_hold(const char *lab) {
    const char *page = kit_text(format_text("handouts/%s.md", lab));
    Words lines = text_lines(page);
    int examples = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (!starts_with(lines.items[i], "$ make run") || strstr(lines.items[i], "\"/")) continue;
        Command shell = {.folder = format_text("course/labs/%s", lab)};
        WORDS_ADD(&shell.environment, "MAKEFLAGS", "MAKELEVEL");
        WORDS_ADD(&shell.words, "sh", "-c", format_text("%s SOURCE=\"$0\"", lines.items[i] + strlen("$ ")),
                  kit_path(format_text("solutions/%s", lab)));
        Outcome run = command_outcome(shell);
        ASSERT_CONTAINS(format_text("%s%s", run.out, run.err), lines.items[i + 1]);
        Words printed = text_lines(run.out);
        for (size_t j = 0; j < printed.count; j++) ASSERT_CONTAINS(page, printed.items[j]);
        examples++;
    }
    return examples;
}

TEST(each_labs_examples_print_what_its_handout_shows) {
    ck_assert_int_eq(CLINIC("init", "course").status, 0);
    Words labs = course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) ck_assert_int_gt(assert_examples_hold(name_of(labs.items[i])), 0);
}
