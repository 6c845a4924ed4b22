#include "class/pages/shell.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <string.h>

const char *text_between(const char *text, const char *start, const char *end) {
    const char *from = strstr(text, start), *to = from ? strstr(from + strlen(start), end) : NULL;
    return to ? format_text("%.*s", (int)(to - from - strlen(start)), from + strlen(start)) : "";
}

void write_style(FILE *page, const void *subject) {
    (void)subject;
    static const char *style;
    if (!style)
        style = joined(text_between(parcel_read("", kit_path("grader/clinic/report/page.html")).bytes,
                                    "<style>", "</style>"),
                       "\n", parcel_read("", kit_path("grader/class/pages/class.css")).bytes);
    fputs(style, page);
}

void write_section(FILE *page, const char *template, const Gap *gaps, size_t gap_count, const void *subject) {
    fill_template(page, kit_path(format_text("grader/class/pages/%s", template)), gaps, gap_count, subject);
}

const char *report_name(const Person *person) {
    if (!strchr(person->id, '\n') && pattern_find("^[A-Za-z0-9][A-Za-z0-9._@-]{0,99}$", person->id, NULL))
        return format_text("%s.html", person->id);
    char *plain = folded(person->id);
    for (char *at = plain; *at; at++)
        if (!isascii(*at) || !isalnum(*at)) *at = '-';
    return format_text("%.60s_%.8s.html", plain, hash_text(person->id));
}
