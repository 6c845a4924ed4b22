/* clinic starters: for a lab's author, records the starters that hint, skip, reset and blank work from. */
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/course/starter.h"
#include "clinic/report/json.h"
#include "clinic/report/terminal.h"
#include "clinic/system/paths.h"

#include <stdlib.h>

static int command_starters(const Options *options) {
    Words labs = options->operands.count ? options->operands : course_labs(kit_path("labs"));
    for (size_t i = 0; i < labs.count; i++) {
        const char *folder = lab_find_folder(labs.items[i]), *path = starter_record_path(folder);
        const json_t *record = starter_record(folder);
        if (json_equal(record, json_load_file(path, 0, NULL))) continue;
        report_write_json(path, record);
        printf("Wrote %s\n", short_path(path));
    }
    return EXIT_SUCCESS;
}

const Subcommand starters_subcommand = {
    "starters", NO_OPTIONS, command_starters,
    "clinic starters [LAB]...\n"
    "    For a lab's author: records each starter and the places of its bugs, in .starter.json.\n"};
