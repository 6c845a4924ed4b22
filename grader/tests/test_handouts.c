/* The handouts as a site: every page is rendered, no link is broken, and the instructor's notes stay out. */
#include "tests/harness/test.h"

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
