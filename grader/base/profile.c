#include "base/profile.h"

#include <stdlib.h>
#include <string.h>

static int in_source_order(const void *a, const void *b) {
    Place first = ((const LineCosts *)a)->place, second = ((const LineCosts *)b)->place;
    int files = strcmp(first.file ? first.file : "", second.file ? second.file : "");
    return files ? files : first.line - second.line;
}

static void add_line(CostlyLines *lines, const LineCosts *more) {
    for (size_t i = 0; i < lines->count; i++) {
        if (!place_same_line(lines->items[i].place, more->place)) continue;
        line_costs_add(&lines->items[i], more);
        return;
    }
    LIST_ADD(*lines, *more);
}

void profile_add(Profile *profile, const Profile *more) {
    counts_add(&profile->run, &more->run);
    for (size_t i = 0; i < more->lines.count; i++) add_line(&profile->lines, &more->lines.items[i]);
    if (profile->lines.count)
        qsort(profile->lines.items, profile->lines.count, sizeof(LineCosts), in_source_order);
}

json_t *profile_to_json(const Profile *profile) {
    json_t *lines = profile->lines.count ? json_array() : NULL;
    for (size_t i = 0; i < profile->lines.count; i++)
        json_array_append_new(lines, line_costs_to_json(&profile->lines.items[i]));
    return json_pack("{so so*}", "counters", counts_to_json(&profile->run, RUN_COUNTERS), "lines", lines);
}

Profile profile_from_json(const json_t *json) {
    Profile profile = {.run = counts_from_json(json_object_get(json, "counters"))};
    const json_t *lines = json_object_get(json, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++)
        LIST_ADD(profile.lines, line_costs_from_json(json_array_get(lines, i)));
    return profile;
}

void profile_leave_out(Profile *profile, const char *file) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->lines.count; i++) {
        const LineCosts *line = &profile->lines.items[i];
        if (!line->place.file || strcmp(line->place.file, file) != 0) profile->lines.items[kept++] = *line;
    }
    profile->lines.count = kept;
}

Counts profile_total(const Profile *profile) {
    Counts total = {0};
    for (size_t i = 0; i < profile->lines.count; i++) counts_add(&total, &profile->lines.items[i].counts);
    return total;
}

static int costlier_first(const void *a, const void *b, void *counters) {
    uint64_t first = counts_sum(&((const LineCosts *)a)->counts, *(CounterSet *)counters),
             second = counts_sum(&((const LineCosts *)b)->counts, *(CounterSet *)counters);
    return first == second ? in_source_order(a, b) : first > second ? -1 : 1;
}

CostlyLines profile_ranked(const Profile *profile, CounterSet counters) {
    CostlyLines ranked = {0};
    for (size_t i = 0; i < profile->lines.count; i++)
        if (counts_sum(&profile->lines.items[i].counts, counters)) LIST_ADD(ranked, profile->lines.items[i]);
    if (ranked.count) qsort_r(ranked.items, ranked.count, sizeof(LineCosts), costlier_first, &counters);
    return ranked;
}
