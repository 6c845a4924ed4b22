#include "clinic/report/markup.h"

#include "base/memory.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

char *escaped(const char *text) {
    char *safe = allocate(strlen(text) * strlen("&#00;") + 1, 1), *end = safe;
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            end += sprintf(end, "&#%d;", *text);
        else
            *end++ = (unsigned char)*text < ' ' && !strchr("\n\t", *text) ? '?' : *text;
    }
    return safe;
}

void write_escaped(FILE *page, void (*print)(FILE *stream, const void *subject), const void *subject) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) out_of_memory();
    print(stream, subject);
    fclose(stream);
    fputs(escaped(text), page);
    free(text);
}

void fill_template(FILE *page, const char *template_path, const Gap *gaps, size_t gap_count,
                   const void *subject) {
    const char *rest = read_file(template_path, NULL);
    if (!rest) fail("cannot read %s", template_path);
    for (const char *opening; (opening = strstr(rest, "{{"));) {
        const Gap *gap = gaps;
        while (gap < gaps + gap_count && !starts_with(opening, format_text("{{%s}}", gap->name))) gap++;
        if (gap == gaps + gap_count) fail("%s: nothing fills %.20s", template_path, opening);
        fwrite(rest, 1, (size_t)(opening - rest), page);
        gap->write(page, subject);
        rest = opening + strlen("{{}}") + strlen(gap->name);
    }
    fputs(rest, page);
}

void write_page(const char *path, const char *template_path, const Gap *gaps, size_t gap_count,
                const void *subject) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *page = open_memstream(&bytes, &size);
    if (!page) out_of_memory();
    fill_template(page, template_path, gaps, gap_count, subject);
    fclose(page);
    write_file(path, bytes, size);
    free(bytes);
}
