/* clinic package: a grader for a platform, which builds the kit from source, with one lab and no solutions.
 */
#include "base/fields.h"
#include "base/text.h"
#include "class/command/arguments.h"
#include "class/command/commands.h"
#include "class/platforms/platforms.h"
#include "class/work/exam.h"
#include "clinic/course/given.h"
#include "clinic/judge/lab.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <sys/random.h>

/* A compiler can include any file that a student can name, but cannot list a folder. */
static ParcelFile hidden_settings(const json_t *settings) {
    uint64_t secret[2];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret) fail("cannot draw a random name");
    return parcel_text(format_text("settings/%016jx%016jx.json", (uintmax_t)secret[0], (uintmax_t)secret[1]),
                       json_dumps(settings, JSON_INDENT(1)));
}

static void add_files(Parcel *grader, const char *folder, Parcel files) {
    for (size_t i = 0; i < files.count; i++) {
        files.items[i].name = format_text("%s/%s", folder, files.items[i].name);
        LIST_ADD(*grader, files.items[i]);
    }
}

int package_main(int count, char **words) {
    json_t *arguments = arguments_parse(count, words, &package_syntax);
    Words operands = words_at(arguments, "operands");
    if (operands.count != 2)
        fail("package takes a platform, such as gradescope, and one lab. See: clinic package --help");
    const Platform *platform = platform_named(operands.items[0]);
    const char *folder = lab_find_folder(operands.items[1]), *lab = name_of(folder);
    const char *private_path = argument_text(arguments, "private"), *path = argument_text(arguments, "out");
    Manifest manifest = manifest_read(folder);
    Packing packing = {.lab = lab,
                       .title = manifest.title,
                       .image = argument_text(arguments, "image"),
                       .files = manifest.files,
                       .tune = flag_at(arguments, "tune"),
                       .minutes = (int)argument_number(arguments, "timeout", 1, platform->most_minutes,
                                                       USUAL_TIMEOUT_MINUTES)};
    if (packing.tune && !lab_has_tune_stage(folder)) fail("%s has no tune stage", lab);
    if (private_path && !platform->keeps_secrets)
        fail("students can read all of their repository, so private cases cannot go there. Give them to "
             "`clinic grade`");
    json_t *private_cases = private_path ? json_object_get(private_cases_read(private_path), lab) : NULL;
    if (private_path && !private_cases) fail("%s has no cases for %s", private_path, lab);
    if (private_cases)
        add_files(&packing.grader, PRIVATE_FOLDER, private_cases_settle(private_path, folder, private_cases));
    const char *seed = argument_text(arguments, "seed") ? format_text("%u", argument_seed(arguments)) : NULL;
    LIST_ADD(packing.grader,
             hidden_settings(json_pack("{ss ss si sb ss* sO*}", "platform", platform->name, "lab", lab,
                                       "minutes", packing.minutes, "tune", packing.tune, "seed", seed,
                                       "private", private_cases)));
    add_files(&packing.grader, format_text("labs/%s", lab), given_files(folder));
    Parcel zip = platform->pack(&packing);
    if (!path)
        path = format_text("%s-%s.zip", lab,
                           same_text(platform->name, "gradescope") ? "autograder" : platform->name);
    parcel_write_zip(&zip, path);
    printf("Wrote %s. %s\n", path, platform->advise(&packing));
    return EXIT_SUCCESS;
}
