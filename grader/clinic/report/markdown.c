#include "clinic/report/markdown.h"

#include "base/text.h"
#include "clinic/system/files.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SECTION_LEVEL = 2 };

cmark_node *markdown_parse(const char *text) {
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return document;
}

static bool is_section_named(cmark_node *node, const char *name) {
    if (cmark_node_get_heading_level(node) != SECTION_LEVEL) return false;
    const char *title = cmark_node_get_literal(cmark_node_first_child(node));
    return title && (same_text(title, name) || starts_with(title, format_text("%s:", name)));
}

static bool ends_section(cmark_node *node) {
    return cmark_node_get_type(node) == CMARK_NODE_HEADING &&
           cmark_node_get_heading_level(node) <= SECTION_LEVEL;
}

const char *page_section(const char *page, const char *name) {
    const char *text = read_file(page, NULL);
    cmark_node *heading = text ? cmark_node_first_child(markdown_parse(text)) : NULL;
    while (heading && !is_section_named(heading, name)) heading = cmark_node_next(heading);
    if (!heading) return NULL;
    cmark_node *next = cmark_node_next(heading);
    while (next && !ends_section(next)) next = cmark_node_next(next);

    Words lines = text_lines(text);
    size_t first = (size_t)cmark_node_get_start_line(heading) - 1,
           end = next ? (size_t)cmark_node_get_start_line(next) - 1 : lines.count;
    char *section = join_lines(&(Words){lines.items + first, end - first, 0}, "\n");
    while (ends_with(section, "\n")) section[strlen(section) - 1] = '\0';
    return section;
}

static cmark_node *new_literal(cmark_node_type type, const char *text) {
    cmark_node *node = cmark_node_new(type);
    cmark_node_set_literal(node, text);
    return node;
}

/* Leaves what the node holds in its place, between two texts. */
static void unwrap(cmark_node *node, const char *before, const char *after) {
    cmark_node_insert_before(node, new_literal(CMARK_NODE_TEXT, before));
    for (cmark_node *child; (child = cmark_node_first_child(node));) cmark_node_insert_before(node, child);
    cmark_node_replace(node, new_literal(CMARK_NODE_TEXT, after));
}

/* Markdown would take the signs out of a*b*c and __shared__. */
static const char *signs_of_code(cmark_node *node) {
    const char *before = cmark_node_get_literal(cmark_node_previous(node)),
               *inside = cmark_node_get_literal(cmark_node_first_child(node));
    bool is_strong = cmark_node_get_type(node) == CMARK_NODE_STRONG;
    if (is_strong && inside &&
        has_word("global device host shared constant managed restrict forceinline noinline", inside))
        return "__";
    if (!before || !*before || isspace((unsigned char)before[strlen(before) - 1])) return NULL;
    return is_strong ? "**" : "*";
}

static void make_safe(cmark_node *node) {
    enum { HEADINGS_ABOVE = 3, LOWEST_HEADING = 6 };
    cmark_node_type type = cmark_node_get_type(node);
    int level = cmark_node_get_heading_level(node) + HEADINGS_ABOVE;
    if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
        cmark_node_replace(
            node, new_literal(type == CMARK_NODE_HTML_BLOCK ? CMARK_NODE_CODE_BLOCK : CMARK_NODE_TEXT,
                              cmark_node_get_literal(node)));
    else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
        unwrap(node, "[", format_text("](%s)", cmark_node_get_url(node)));
    else if (type == CMARK_NODE_HEADING)
        cmark_node_set_heading_level(node, level < LOWEST_HEADING ? level : LOWEST_HEADING);
    else if ((type == CMARK_NODE_EMPH || type == CMARK_NODE_STRONG) && signs_of_code(node))
        unwrap(node, signs_of_code(node), signs_of_code(node));
}

char *markdown_as_safe_html(const char *text) {
    cmark_node *document = cmark_parse_document(text, strlen(text), CMARK_OPT_VALIDATE_UTF8);
    LIST(cmark_node *) nodes = {0};
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER) LIST_ADD(nodes, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    for (size_t i = 0; i < nodes.count; i++) make_safe(nodes.items[i]);
    free(nodes.items);
    return cmark_render_html(document, CMARK_OPT_HARDBREAKS, NULL);
}
