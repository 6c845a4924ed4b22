#include "class/basics/moment.h"

#include "class/basics/text.h"

#include <string.h>

enum { LEAST_YEAR = 70, LONGEST_MOMENT = 64 };

static const char *const dates[] = {"%Y-%m-%d",      "%Y/%m/%d", "%d.%m.%Y", "%A, %d %B %Y",
                                    "%A, %B %d, %Y", "%d %B %Y", "%B %d, %Y"};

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

bool moment_read(const char *text, Moment *moment) {
    text = trimmed(text);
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

char *moment_text(time_t time) {
    char *text = allocate(LONGEST_MOMENT, 1);
    struct tm local;
    strftime(text, LONGEST_MOMENT, "%Y-%m-%d %H:%M:%S %Z", localtime_r(&time, &local));
    return text;
}
