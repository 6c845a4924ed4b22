#include "clinic/report/sections.h"

#include "base/memory.h"
#include "base/text.h"
#include "clinic/system/files.h"

#include <string.h>

const char *page_section(const char *page, const char *name) {
    const char *heading = format_text("## %s", name);
    char *rest = read_file(page, NULL), *section = NULL;
    bool in_code = false;
    for (const char *line; (line = next_line(&rest));) {
        if (starts_with(line, "```")) in_code = !in_code;
        bool is_heading = !in_code && (starts_with(line, "## ") || starts_with(line, "# "));
        if (section && is_heading) break;
        if (section)
            section = format_text("%s\n%s", section, line);
        else if (is_heading && starts_with(line, heading) && strchr(":", line[strlen(heading)]))
            section = format_text("%s", line);
    }
    while (section && ends_with(section, "\n")) section[strlen(section) - 1] = '\0';
    return section;
}
