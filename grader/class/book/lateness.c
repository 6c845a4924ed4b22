#include "class/book/lateness.h"

#include "class/basics/moment.h"
#include "class/basics/text.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <math.h>

LatePolicy late_policy(const char *deadline, const char *penalty, bool file_times) {
    Moment due = {0};
    if (deadline && !moment_read(deadline, &due))
        fail("--deadline takes a time such as \"" MOMENT_EXAMPLE "\", not \"%s\"", deadline);
    LatePolicy policy = {.deadline = due.last, .file_times = file_times};
    Match match;
    if (!penalty) return policy;
    if (!pattern_find("^([0-9.,]+)(%)?(/day)?$", penalty, &match) ||
        !read_number(match.group[1], &policy.penalty) || policy.penalty > 100)
        fail("--late-penalty takes 10%% (of the score), 10 (points), 10%%/day or 10/day, not \"%s\"",
             penalty);
    policy.in_percent = *match.group[2];
    policy.daily = *match.group[3];
    return policy;
}

Arrival arrival_of(const LatePolicy *policy, const Claim *claim, const Sent *sent) {
    Arrival arrival = sent->arrival;
    if (!arrival.time && arrival.flag != FLAG_ON_TIME) arrival.time = claim->submitted;
    if (!arrival.time && policy->file_times && arrival.flag == FLAG_NONE) arrival.time = sent->item.modified;
    return arrival;
}

Lateness lateness_of(const LatePolicy *policy, const Enrolled *person, Arrival arrival) {
    bool extended = person && (person->due || person->more_days > 0);
    time_t due = policy->deadline;
    if (extended && due) due += (time_t)(person->more_days * SECONDS_A_DAY);
    if (extended && person->due) due = person->due;
    if (arrival.time && due) {
        if (arrival.time <= due) return (Lateness){0};
        int days = (int)((arrival.time - due + SECONDS_A_DAY - 1) / SECONDS_A_DAY);
        return (Lateness){
            days, .note = format_text("late: sent %s, due %s", moment_text(arrival.time), moment_text(due))};
    }
    if (arrival.flag != FLAG_LATE) return (Lateness){.unknown = due && arrival.flag == FLAG_NONE};
    if (extended)
        return (Lateness){
            .note = "Canvas marks it late but gives no time; with the extension it counts as on time"};
    return (Lateness){1, .note = policy->daily ? "late, says Canvas, which gives no time: counted as one day"
                                               : "late"};
}

double after_penalty(const LatePolicy *policy, Lateness lateness, double score) {
    if (lateness.days == 0) return score;
    double penalty = policy->penalty * (policy->daily ? lateness.days : 1);
    return fmax(0, score - (policy->in_percent ? score * penalty / 100 : penalty));
}
