#include "class/basics/moment.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/pattern.h"

#include <string.h>

enum { LEAST_YEAR = 70, LONGEST_MOMENT = 64 };

static const char *const dates[] = {"%Y-%m-%d", "%Y/%m/%d",  "%d.%m.%Y",  "%A, %d %B %Y", "%A, %B %d, %Y",
                                    "%d %B %Y", "%B %d, %Y", "%d %B, %Y", "%B %d %Y",     "%d-%b-%Y"};

/* Folded, in English, German, French, Spanish, Italian, Portuguese and Dutch. */
static const char *const months[] = {"january jan januar janner janvier enero gennaio janeiro januari",
                                     "february feb februar fevrier febrero febbraio fevereiro februari",
                                     "march mar marz mars marzo marco maart",
                                     "april apr avril abril aprile",
                                     "may mai mayo maggio maio mei",
                                     "june jun juni juin junio giugno junho",
                                     "july jul juli juillet julio luglio julho",
                                     "august aug aout agosto augustus",
                                     "september sep septembre septiembre settembre setembro",
                                     "october oct oktober octobre octubre ottobre outubro",
                                     "november nov novembre noviembre novembro",
                                     "december dec dezember decembre diciembre dicembre dezembro"};

static const struct {
    const char *form;
    int span;
} clocks[] = {{"%I:%M:%S %p", 1}, {"%I:%M %p", 60}, {"%H:%M:%S", 1},
              {"%H-%M-%S", 1},    {"%H:%M", 60},    {"", SECONDS_A_DAY}};

static bool is_real_day(struct tm day) {
    struct tm normal = day;
    timegm(&normal);
    return normal.tm_mday == day.tm_mday && day.tm_year >= LEAST_YEAR;
}

static bool read_zone(const char *rest, struct tm when, time_t *time) {
    if (*rest == '.') rest += 1 + strspn(rest + 1, "0123456789");
    rest += strspn(rest, " ");
    when.tm_isdst = -1;
    if (!*rest) {
        *time = mktime(&when);
        return true;
    }
    rest = strptime(strcmp(rest, "UTC") == 0 ? "Z" : rest, "%z", &when);
    long offset = when.tm_gmtoff;
    *time = timegm(&when) - offset;
    return rest && !*rest;
}

static bool read_plain(const char *text, Moment *moment) {
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        struct tm day = {0};
        const char *clock = strptime(text, dates[i], &day);
        if (!clock || !is_real_day(day)) continue;
        clock += strspn(clock, "T-, ");
        for (size_t j = 0; j < COUNT_OF(clocks); j++) {
            struct tm when = day;
            const char *rest = strptime(clock, clocks[j].form, &when);
            if (!rest || !read_zone(rest, when, &moment->first)) continue;
            if (clocks[j].span == SECONDS_A_DAY) when.tm_hour = 23, when.tm_min = 59;
            if (clocks[j].span > 1) when.tm_sec = 59;
            return read_zone(rest, when, &moment->last);
        }
    }
    return false;
}

bool moment_find(const char *text, Moment *moment) {
    Match day, clock;
    if (!pattern_find("([0-9]{1,2}) (de )?([a-z]+) (de )?([0-9]{4})(.*)$", folded(text), &day)) {
        if (!pattern_find("(([a-z]+)) ([0-9]{1,2})() ([0-9]{4})(.*)$", folded(text), &day)) return false;
        return moment_find(format_text("%s %s %s%s", day.group[3], day.group[1], day.group[5], day.group[6]),
                           moment);
    }
    if (!pattern_find("^[ a-z]*([0-9]{1,2}) ?h? ?([0-9]{2})( [ap]m\\b)?", day.group[6], &clock)) return false;
    for (size_t i = 0; i < COUNT_OF(months); i++)
        if (has_word(months[i], day.group[3]))
            return read_plain(format_text("%s-%zu-%s %s:%s%s", day.group[5], i + 1, day.group[1],
                                          clock.group[1], clock.group[2], clock.group[3]),
                              moment);
    return false;
}

/* 3/31/2030 and 31/3/2030 each have one meaning. */
static bool read_slashed(const char *text, Moment *moment) {
    Match match;
    if (!pattern_find("^([0-9]{1,2})[/-]([0-9]{1,2})[/-]([0-9]{4})(.*)$", text, &match)) return false;
    int first = match_number(&match, 1), second = match_number(&match, 2), last_month = COUNT_OF(months);
    if (first != second && first <= last_month && second <= last_month) return false;
    return read_plain(format_text("%s-%d-%d%s", match.group[3], first < second ? first : second,
                                  first < second ? second : first, match.group[4]),
                      moment);
}

bool moment_read(const char *text, Moment *moment) {
    text = trimmed(text);
    /* In another language, the time must come last: a zone after it would go unread. */
    return read_plain(text, moment) || read_slashed(text, moment) ||
           (pattern_find("[0-9]{4},? [^0-9]*[0-9]{1,2}[:.h][0-9]{2}( ?[AaPp][Mm]| Uhr)?$", text, NULL) &&
            moment_find(text, moment));
}

char *moment_text(time_t time) {
    char *text = allocate(LONGEST_MOMENT, 1);
    struct tm local;
    strftime(text, LONGEST_MOMENT, "%Y-%m-%d %H:%M:%S %Z", localtime_r(&time, &local));
    return text;
}
