/* Dates and times as people and gradebooks write them. One with no zone is in the machine's, which TZ sets.
 */
#ifndef CLINIC_CLASS_BASICS_MOMENT_H
#define CLINIC_CLASS_BASICS_MOMENT_H

#include <stdbool.h>
#include <time.h>

enum { SECONDS_A_DAY = 24 * 60 * 60 };

#define MOMENT_EXAMPLE "2030-03-31 23:59"

/* A deadline of 23:59 lasts through that minute, and a date alone through that day. */
typedef struct {
    time_t first, last;
} Moment;

/* Forms such as 3/4/2030, which mean two things, are not read. */
bool moment_read(const char *text, Moment *moment);
/* A day, a month's name, a year and a time, among other words and in one of several languages. */
bool moment_find(const char *text, Moment *moment);
char *moment_text(time_t time);

#endif
