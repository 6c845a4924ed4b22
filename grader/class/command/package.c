/* clinic package gradescope: an autograder that builds the kit from source, with one lab and no solutions. */
#include "base/fields.h"
#include "base/text.h"
#include "class/command/arguments.h"
#include "class/command/commands.h"
#include "class/gradescope/results.h"
#include "class/work/exam.h"
#include "clinic/course/given.h"
#include "clinic/judge/lab.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <sys/random.h>

static ParcelFile script(const char *name, const char *template) {
    ParcelFile file = parcel_read(name, kit_path(template));
    file.executable = true;
    return file;
}

/* There the compiler runs as root. It can include any file that a student can name, but cannot list a folder.
 */
static ParcelFile hidden_settings(const json_t *settings) {
    uint64_t secret[2];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret) fail("cannot draw a random name");
    return parcel_text(format_text("settings/%016jx%016jx.json", (uintmax_t)secret[0], (uintmax_t)secret[1]),
                       json_dumps(settings, JSON_INDENT(1)));
}

int package_main(int count, char **words) {
    json_t *arguments = arguments_parse(count, words, &package_syntax);
    Words operands = words_at(arguments, "operands");
    if (operands.count != 2 || !same_text(operands.items[0], "gradescope"))
        fail("package takes the word gradescope and one lab. See: clinic package --help");
    const char *folder = lab_find_folder(operands.items[1]), *lab = name_of(folder);
    const char *private_path = argument_text(arguments, "private"), *path = argument_text(arguments, "out");
    bool tune = flag_at(arguments, "tune");
    if (tune && !lab_has_tune_stage(folder)) fail("%s has no tune stage", lab);
    json_t *private_cases = private_path ? json_object_get(private_cases_read(private_path), lab) : NULL;
    if (private_path && !private_cases) fail("%s has no cases for %s", private_path, lab);
    if (private_cases) private_cases_validate(private_path, folder, private_cases);
    int minutes =
        (int)argument_number(arguments, "timeout", 1, LONGEST_TIMEOUT_MINUTES, USUAL_TIMEOUT_MINUTES);
    const char *seed = argument_text(arguments, "seed") ? format_text("%u", argument_seed(arguments)) : NULL;

    Parcel zip = {0}, given = given_files(folder);
    LIST_ADD(zip, script("setup.sh", "grader/class/gradescope/setup.sh"));
    LIST_ADD(zip, script("run_autograder", "grader/class/gradescope/run_autograder.sh"));
    LIST_ADD(zip, parcel_read("kit.tar.gz", kit_path("build/lib/autograder-kit.tar.gz")));
    LIST_ADD(zip, hidden_settings(json_pack("{ss si sb ss* sO*}", "lab", lab, "minutes", minutes, "tune",
                                            tune, "seed", seed, "private", private_cases)));
    for (size_t i = 0; i < given.count; i++) {
        given.items[i].name = format_text("labs/%s/%s", lab, given.items[i].name);
        LIST_ADD(zip, given.items[i]);
    }
    if (!path) path = format_text("%s-autograder.zip", lab);
    parcel_write_zip(&zip, path);
    printf("Wrote %s. Upload it under Configure Autograder, in an assignment of %d points.\n", path,
           tune ? 2 * LAB_POINTS : LAB_POINTS);
    return EXIT_SUCCESS;
}
