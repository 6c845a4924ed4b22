#include "clinic/course/pages.h"

#include "base/text.h"
#include "clinic/course/edits.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <string.h>

static const char instructors_heading[] = "\n## For instructors";
static const char link_pattern[] = "\\[([^]]*)\\]\\(([^)#:]+)(#[^)]*)?\\)";

typedef struct {
    const Words *left_out;
    const char *for_instructors; /* the end of the index */
} PageChoice;

static bool is_withheld(const PageChoice *choice, const char *target) {
    for (size_t i = 0; i < choice->left_out->count; i++)
        if (strcmp(target, format_text("%s.md", choice->left_out->items[i])) == 0) return true;
    return starts_with(target, "../") || strstr(choice->for_instructors, format_text("](%s)", target));
}

/* Turns links to withheld pages into their text, and brings along the figures that the line shows. */
static const char *mend_links(Placing *placing, const PageChoice *choice, const char *line) {
    const char *mended = "";
    for (Match link; pattern_find(link_pattern, line, &link);) {
        const char *at = strstr(line, link.group[0]), *path = format_text("handouts/%s", link.group[2]);
        if (starts_with(link.group[2], "figures/")) place_copy(placing, path, kit_path(path));
        mended = format_text("%s%.*s%s", mended, (int)(at - line), line,
                             link.group[is_withheld(choice, link.group[2]) ? 1 : 0]);
        line = at + strlen(link.group[0]);
    }
    return format_text("%s%s", mended, line);
}

static const char *students_page(Placing *placing, const PageChoice *choice, const char *text) {
    Words lines = text_lines(text), kept = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        Match link;
        if (starts_with(line, "| [") && pattern_find(link_pattern, line, &link) &&
            is_withheld(choice, link.group[2]))
            continue;
        bool ends_empty_table = !*line && kept.count >= 2 && starts_with(kept.items[kept.count - 1], "|---");
        if (ends_empty_table)
            kept.count -= 2;
        else
            WORDS_ADD(&kept, mend_links(placing, choice, line));
    }
    return join_lines(&kept, "\n");
}

void place_handouts(Placing *placing, const Words *left_out) {
    const char *index = read_file(kit_path("handouts/README.md"), NULL);
    if (!index) fail("%s is missing", kit_path("handouts/README.md"));
    const char *for_instructors = strstr(index, instructors_heading);
    PageChoice choice = {left_out, for_instructors ? for_instructors : ""};
    Words pages = folder_entries(kit_path("handouts"));
    for (size_t i = 0; i < pages.count; i++) {
        const char *name = name_of(pages.items[i]);
        char *text =
            ends_with(name, ".md") && !is_withheld(&choice, name) ? read_file(pages.items[i], NULL) : NULL;
        if (!text) continue;
        char *end = strstr(text, instructors_heading);
        if (end) *end = '\0';
        place_text(placing, format_text("handouts/%s", name), students_page(placing, &choice, text));
    }
}
