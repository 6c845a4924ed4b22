#include "tests/harness/planting.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"
#include "tests/harness/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *manifest_field(const char *lab, const char *key) {
    return json_object_get(json_load_file(format_text("%s/lab.json", lab), 0, NULL), key);
}

char *solution_folder(const char *lab) { return format_text("%s/../../solutions/%s", lab, name_of(lab)); }

static Words lines_of(const char *folder, const char *file) {
    return file_lines(format_text("%s/%s", folder, file));
}

Hunks find_hunks(const char *lab) {
    const json_t *files = manifest_field(lab, "files");
    Hunks hunks = {0};
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *file = json_string_value(json_array_get(files, i));
        Words solution = lines_of(solution_folder(lab), file), starter = lines_of(lab, file);
        Edits edits = find_edits(&solution, &starter, SPACING_COUNTS);
        for (size_t j = 0; j < edits.count; j++)
            LIST_ADD(hunks, (Hunk){file, edits.items[j].before, edits.items[j].after});
    }
    return hunks;
}

static void write_lines(FILE *stream, const Words *lines, int start, int end) {
    for (size_t i = (size_t)start; lines->items && i < (size_t)end && i < lines->count; i++)
        fprintf(stream, "%s\n", lines->items[i]);
}

const char *plant(const char *lab, const Hunks *hunks, unsigned bugs) {
    const char *folder = scratch_folder("planted");
    const json_t *files = manifest_field(lab, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *file = json_string_value(json_array_get(files, i));
        Words solution = lines_of(solution_folder(lab), file), starter = lines_of(lab, file);
        FILE *stream = fopen(format_text("%s/%s", folder, file), "we");
        if (!stream) fail("cannot write in %s", folder);
        int written = 0;
        for (size_t bug = 0; bug < hunks->count; bug++) {
            const Hunk *hunk = &hunks->items[bug];
            if (!(bugs >> bug & 1) || strcmp(file, hunk->file) != 0) continue;
            write_lines(stream, &solution, written, hunk->solution.start);
            write_lines(stream, &starter, hunk->starter.start, hunk->starter.end);
            written = hunk->solution.end;
        }
        write_lines(stream, &solution, written, (int)solution.count);
        fclose(stream);
    }
    return folder;
}

const char *plant_patch(const char *lab, const char *patch) {
    if (!find_program("patch")) {
        puts("this needs the program patch");
        exit(JOB_SKIPPED);
    }
    const char *folder = plant(lab, &(Hunks){0}, 0);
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

int line_with_bugs(const Hunks *hunks, unsigned bugs, const char *file, int starter_line) {
    int line = starter_line;
    for (size_t i = 0; i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        if (!(bugs >> i & 1) && strcmp(hunk->file, file) == 0 && hunk->starter.end < starter_line)
            line += span_length(hunk->solution) - span_length(hunk->starter);
    }
    return line;
}
