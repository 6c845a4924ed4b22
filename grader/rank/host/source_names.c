#include "rank/host/source_names.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME "[A-Za-z_][A-Za-z0-9_]*"
#define MEMBER NAME "((\\.|->)" NAME "|\\[[^]]*\\])*"
#define ELEMENT "(\\*" NAME "|" NAME "((\\.|->)" NAME ")*(\\[[^;=]*\\])+)"

enum { GROUPS = 4, LONGEST_NAME = 40 };

/* The lines of a file from `first` to the place's, for the caller to free. Empty if there are none. */
static char *lines_up_to(Place place, int first) {
    char *text = NULL, *line = NULL;
    size_t size = 0, room = 0;
    FILE *all = open_memstream(&text, &size), *file = place.file ? fopen(place.file, "re") : NULL;
    if (!all) out_of_memory();
    for (int number = 1; file && number <= place.line && getline(&line, &room, file) > 0; number++)
        if (number >= first) fputs(line, all);
    if (file) fclose(file);
    fclose(all);
    free(line);
    return text;
}

/* Returns where the first match ends, or NULL. */
static const char *find(const char *pattern, const char *text, Phrase groups[static GROUPS]) {
    regex_t compiled;
    regmatch_t found[GROUPS];
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) return NULL;
    bool matches = regexec(&compiled, text, GROUPS, found, 0) == 0;
    regfree(&compiled);
    for (int i = 0; matches && i < GROUPS; i++)
        groups[i] = found[i].rm_so < 0
                        ? (Phrase){0}
                        : phrase("%.*s", (int)(found[i].rm_eo - found[i].rm_so), text + found[i].rm_so);
    return matches ? text + found[0].rm_eo : NULL;
}

static int count_matches(const char *pattern, const char *text, Phrase last[static GROUPS]) {
    int count = 0;
    while ((text = find(pattern, text, last))) count++;
    return count;
}

/* nvcc's columns are not those of the source, so a line that allocates twice names neither. */
Phrase name_set_at(Place place) {
    char *line = lines_up_to(place, place.line);
    Phrase groups[GROUPS] = {0};
    int count = count_matches("[(,)] *& *(" MEMBER ")", line, groups);
    if (count == 0)
        count = count_matches("(" MEMBER ") *= *(\\([^)]*\\) *)?(new |" NAME " *[(<])", line, groups);
    free(line);
    return count == 1 && strlen(groups[1].text) <= LONGEST_NAME ? groups[1] : (Phrase){0};
}

static bool is_returned(Place place, Phrase name) {
    enum { HELPER_LINES = 12 };
    char *after = lines_up_to((Place){place.file, place.line + HELPER_LINES, 0}, place.line),
         *end = strstr(after, "\n}");
    Phrase groups[GROUPS];
    if (end) *end = '\0';
    bool found = !strpbrk(name.text, ".[-") &&
                 find(phrase("return *(\\([^)]*\\) *)?%s *;", name.text).text, after, groups);
    free(after);
    return found;
}

/* The innermost line that is known may only call a shared library, which then allocates. */
static bool line_allocates(Place place) {
    char *line = lines_up_to(place, place.line);
    bool allocates = strcasestr(line, "alloc") || strcasestr(line, "new") || strstr(line, "cuda");
    free(line);
    return allocates;
}

/* A helper's own variable would be the name of every array, so its caller's is taken. */
Phrase name_allocated_at(const Site *site, Place *named_at) {
    Phrase name = {0};
    *named_at = (Place){0};
    for (int i = 0; i < SITE_DEPTH && site->returns[i]; i++) {
        Place place = site_place(&(Site){{site->returns[i]}});
        if (file_owner(place.file) == OWNER_SYSTEM) continue;
        bool is_innermost = !named_at->file;
        *named_at = place;
        name = is_innermost && !line_allocates(place) ? (Phrase){0} : name_set_at(place);
        if (!name.text[0] || !is_returned(place, name)) break;
    }
    return name;
}

DeclaredArray array_indexed_at(Place place) {
    char *line = lines_up_to(place, place.line), *above = lines_up_to(place, 1);
    DeclaredArray array = {0};
    Phrase indexed[GROUPS], declared[GROUPS];
    for (const char *rest = line; !array.length && (rest = find("(" NAME ") *\\[", rest, indexed));) {
        char *pattern = format_text("[;{}] *(//[^\n]*)?[[:space:]]*(" NAME ") +%s *\\[([0-9]+)\\] *[;=,]",
                                    indexed[1].text);
        if (count_matches(pattern, above, declared))
            array = (DeclaredArray){indexed[1], declared[2], (uint32_t)strtoul(declared[3].text, NULL, 10)};
        free(pattern);
    }
    free(line);
    free(above);
    return array;
}

bool line_copies_element(Place place) {
    char *line = lines_up_to(place, place.line);
    Phrase groups[GROUPS];
    bool copies = find(ELEMENT " *= *(\\([a-z ]+\\) *)?" ELEMENT " *;|push_back\\(" ELEMENT "\\)", line,
                       groups) != NULL;
    free(line);
    return copies;
}
