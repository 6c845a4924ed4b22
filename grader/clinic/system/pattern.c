#include "clinic/system/pattern.h"

#include "clinic/system/trouble.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

bool pattern_find(const char *pattern, const char *text, Match *match) {
    regex_t compiled;
    regmatch_t spans[MATCH_GROUPS];
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0) fail("bad pattern: %s", pattern);
    bool found = regexec(&compiled, text, MATCH_GROUPS, spans, 0) == 0;
    regfree(&compiled);
    for (int i = 0; found && match && i < MATCH_GROUPS; i++)
        snprintf(match->group[i], MATCH_TEXT, "%.*s", (int)(spans[i].rm_eo - spans[i].rm_so),
                 spans[i].rm_so < 0 ? "" : text + spans[i].rm_so);
    return found;
}

int match_number(const Match *match, int group) { return (int)strtol(match->group[group], NULL, 10); }
