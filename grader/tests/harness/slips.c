/* Slips that nobody planted. grader/tests/slips/LAB.json lists edits to the lab's solution, as "file", "find"
 * and "replace". Each must build and then fail, unless it is marked "harmless", when it must pass. */
#include "base/fields.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"
#include "tests/harness/job.h"
#include "tests/harness/planting.h"

#include <stdio.h>
#include <string.h>

static json_t *slips_in(const char *file) {
    json_error_t error;
    json_t *slips = json_load_file(file, 0, &error);
    if (!json_is_array(slips)) fail("%s:%d: not a list of slips: %s", file, error.line, error.text);
    return slips;
}

static JobResult check_slip(const Job *job) {
    const json_t *slip = json_array_get(slips_in(job->part), (size_t)job->number);
    const char *folder = solution_copy(job->subject), *find = text_at(slip, "find");
    const char *path = format_text("%s/%s", folder, text_at(slip, "file"));
    const char *text = read_file(path, NULL), *at = strstr(text, find);
    if (!at || strstr(at + 1, find)) fail("\"%s\" must be in the solution exactly once", find);
    FILE *stream = fopen(path, "we");
    if (!stream) fail("cannot write %s", path);
    fprintf(stream, "%.*s%s%s", (int)(at - text), text, text_at(slip, "replace"), at + strlen(find));
    fclose(stream);

    Outcome check = CLINIC("check", job->subject, "--source", folder, "--seed", "1");
    if (json_object_get(slip, "harmless"))
        return conclude(check.status == 0, "a harmless slip to pass", &check);
    bool built = strcmp(text_at(outcome_first_finding(&check), "kind"), "build-error") != 0;
    return conclude(check.status == 1 && built, format_text("the slip at \"%s\" to be caught", find), &check);
}

void add_slip_jobs(Jobs *jobs, const char *file) {
    char *name = format_text("%.*s", (int)(strlen(name_of(file)) - strlen(".json")), name_of(file));
    const char *lab = kit_path(format_text("labs/%s", name));
    for (int i = 0, count = (int)json_array_size(slips_in(file)); i < count; i++)
        LIST_ADD(*jobs, (Job){format_text("slips/%s/%d", name, i + 1), check_slip, lab, file, i});
}
