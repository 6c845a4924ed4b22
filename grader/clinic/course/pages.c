#include "clinic/course/pages.h"

#include "base/text.h"
#include "clinic/report/markdown.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <string.h>

typedef LIST(cmark_node *) Nodes;

static Nodes links_and_images(cmark_node *document) {
    Nodes found = {0};
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER && cmark_node_get_url(cmark_iter_get_node(walk)))
            LIST_ADD(found, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    return found;
}

/* A link that begins a row of a table is that row's subject, so the row goes, and with its last row the
 * table. Any other link becomes its own text. */
static void remove_link(cmark_node *link) {
    cmark_node *cell = cmark_node_parent(link), *row = cmark_node_parent(cell);
    if (same_text(cmark_node_get_type_string(row), "table_row") && cell == cmark_node_first_child(row) &&
        link == cmark_node_first_child(cell)) {
        cmark_node *table = cmark_node_parent(row);
        cmark_node_unlink(row);
        if (cmark_node_first_child(table) == cmark_node_last_child(table)) cmark_node_unlink(table);
        return;
    }
    for (cmark_node *text; (text = cmark_node_first_child(link));) cmark_node_insert_before(link, text);
    cmark_node_unlink(link);
}

/* Also brings along the figures that the page shows. A page with nothing to remove stays as it was written.
 */
static const char *students_page(Placing *placing, const Words *withheld, const char *text) {
    cmark_node *document = markdown_parse(text);
    Nodes links = links_and_images(document);
    bool changed = false;
    for (size_t i = 0; i < links.count; i++) {
        const char *url = cmark_node_get_url(links.items[i]);
        const char *target = format_text("%.*s", (int)strcspn(url, "#"), url),
                   *path = format_text("handouts/%s", target);
        if (starts_with(target, "figures/")) place_copy(placing, path, kit_path(path));
        if (!starts_with(target, "../") && !words_hold(withheld, target)) continue;
        remove_link(links.items[i]);
        changed = true;
    }
    return changed ? cmark_render_commonmark(document, CMARK_OPT_DEFAULT, 0) : text;
}

void place_handouts(Placing *placing, const Words *left_out) {
    if (!is_file(kit_path("handouts/README.md"))) fail("%s is missing", kit_path("handouts/README.md"));
    /* A students' release has neither the list nor the pages on it. */
    const char *listed = read_file(kit_path("handouts/instructors-only.txt"), NULL);
    Words withheld = text_lines(listed ? listed : ""), pages = folder_entries(kit_path("handouts"));
    for (size_t i = 0; i < left_out->count; i++)
        WORDS_ADD(&withheld, format_text("%s.md", left_out->items[i]));
    for (size_t i = 0; i < pages.count; i++) {
        const char *name = name_of(pages.items[i]);
        const char *text =
            ends_with(name, ".md") && !words_hold(&withheld, name) ? read_file(pages.items[i], NULL) : NULL;
        if (text)
            place_text(placing, format_text("handouts/%s", name), students_page(placing, &withheld, text));
    }
}
