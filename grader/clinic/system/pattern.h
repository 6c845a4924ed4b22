/* POSIX extended regular expressions in one call, for reading other tools' messages. */
#ifndef CLINIC_SYSTEM_PATTERN_H
#define CLINIC_SYSTEM_PATTERN_H

#include <stdbool.h>

enum { MATCH_GROUPS = 8, MATCH_TEXT = 1024 };

typedef struct {
    char group[MATCH_GROUPS][MATCH_TEXT]; /* cut to fit; empty where a group took no part */
} Match;

/* `match` may be NULL. In the pattern, ^ and $ match at every line's ends. */
bool pattern_find(const char *pattern, const char *text, Match *match);
int match_number(const Match *match, int group);

#endif
