#include "clinic/report/markdown.h"

#include "base/text.h"
#include "clinic/system/files.h"

#include <cmark-gfm-core-extensions.h>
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
