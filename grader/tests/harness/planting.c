#include "tests/harness/planting.h"

#include "base/text.h"
#include "clinic/course/work.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"
#include "tests/harness/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *plant(const char *lab, unsigned bugs) {
    Starter starter = starter_open(lab);
    StudentWork work = {starter, scratch_folder("planted")};
    for (size_t i = 0; i < starter.files.count; i++) {
        const StarterFile *file = &starter.files.items[i];
        Words solution = file_lines(format_text("%s/%s", lab_counterpart(lab, "solutions"), file->name)),
              lines = {0};
        for (int line = 0; line <= (int)solution.count; line++) {
            for (size_t j = 0; j < starter.bugs.count; j++) {
                const Bug *bug = &starter.bugs.items[j];
                if (!(bugs >> j & 1) || bug->file != i || bug->cure.start != line) continue;
                for (int k = bug->place.start; k < bug->place.end; k++) LIST_ADD(lines, file->lines.items[k]);
                line = bug->cure.end;
            }
            if (line < (int)solution.count) LIST_ADD(lines, solution.items[line]);
        }
        work_write(&work, i, join_lines(&lines, "\n"));
    }
    return work.folder;
}

const char *plant_patch(const char *lab, const char *patch) {
    if (!find_program("patch")) {
        puts("this needs the program patch");
        exit(JOB_SKIPPED);
    }
    const char *folder = plant(lab, 0);
    Command command = {.input = patch};
    WORDS_ADD(&command.words, "patch", "--batch", "--directory", folder);
    Outcome patched = command_outcome(command);
    if (patched.status != 0) fail("%s does not fit the solution:\n%s%s", patch, patched.out, patched.err);
    return folder;
}

const char *patch_says(const char *patch, const char *label) {
    char *rest = strstr(read_file(patch, NULL), label);
    if (!rest) fail("%s has no \"%s\" line", patch, label);
    return next_line(&rest) + strlen(label);
}

int line_with_bugs(const Starter *starter, unsigned bugs, const char *file, int starter_line) {
    int line = starter_line;
    for (size_t i = 0; i < starter->bugs.count; i++) {
        const Bug *bug = &starter->bugs.items[i];
        if (!(bugs >> i & 1) && same_text(starter->files.items[bug->file].name, file) &&
            bug->place.end < starter_line)
            line += span_length(bug->cure) - span_length(bug->place);
    }
    return line;
}
