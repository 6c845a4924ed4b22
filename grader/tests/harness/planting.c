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

const char *solution_copy(const char *lab) {
    const char *folder = scratch_folder("planted");
    copy_tree(lab_solution(lab), folder);
    return folder;
}

const char *plant_patch(const char *lab, const char *patch) {
    if (!find_program("patch")) {
        puts("this needs the program patch");
        exit(JOB_SKIPPED);
    }
    const char *folder = solution_copy(lab);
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
