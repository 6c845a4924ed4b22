/* clinic submit: packs what will be graded, and checks the pack the way the instructor will. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/course/diagnosis.h"
#include "clinic/course/given.h"
#include "clinic/course/work.h"
#include "clinic/judge/lab.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>

static ParcelFile read_own_file(const Lab *lab, const char *name, const char *path) {
    ParcelFile file = parcel_read(format_text("%s/%s", lab->name, name), path);
    if (file.size > LARGEST_STUDENT_FILE)
        fail("%s is larger than %d MiB, and would not be graded", path, LARGEST_STUDENT_FILE >> 20);
    return parcel_plain(file);
}

static int check_pack(const Lab *lab, const char *pack, uint32_t seed, Words *changed) {
    const char *lab_copy = format_text("%s/%s", scratch_folder("lab"), lab->name),
               *work = scratch_folder("work");
    Parcel given = given_originals(lab->folder, changed), packed = parcel_read_zip(pack);
    parcel_write_folder(&given, lab_copy);
    parcel_write_folder(&packed, work);
    Command check = {0};
    WORDS_ADD(&check.words, kit_path("build/bin/clinic"), "check", lab_copy, "--source",
              format_text("%s/%s", work, lab->name), "--seed", format_text("%u", seed));
    return process_run(&check);
}

static int command_submit(const Options *options) {
    Lab lab = lab_open(options_lab(options, "submit"), options->source);
    const char *folder = options->source ? real_path(options->source) : lab.folder;
    const char *diagnosis = format_text("%s/" DIAGNOSIS_FILE, folder), *form = diagnosis_form(lab.folder);
    const char *pack = format_text("%s/%s-submission.zip", folder, lab.name), *names = "";
    if (!is_file(diagnosis)) write_file(diagnosis, form, parcel_text("", form).size);

    const StudentFolder on_disk = student_folder_on_disk(folder);
    Words own = answer_names(lab.folder, &on_disk);
    Parcel parcel = {0};
    for (size_t i = 0; i < own.count; i++) {
        const char *name = own.items[i];
        LIST_ADD(parcel, read_own_file(&lab, name, format_text("%s/%s", folder, name)));
        names = joined(names, ", ", name);
    }
    ParcelFile account = read_own_file(&lab, DIAGNOSIS_FILE, diagnosis);
    LIST_ADD(parcel, account);
    parcel_write_zip(&parcel, pack);

    Words ignored = {0}, shared = changed_common_files();
    int status = check_pack(&lab, pack, options_seed(options), &ignored);
    printf("\nThat was a check of the pack. It holds %s and " DIAGNOSIS_FILE
           ", and no other file of yours.\n",
           names);
    for (size_t i = 0; i < ignored.count; i++)
        printf("Your change to %s is not graded, so the check was made without it.\n",
               short_path(ignored.items[i]));
    for (size_t i = 0; i < shared.count; i++)
        printf("You have changed %s, which is not graded, so your grade may differ. Undo that change.\n",
               short_path(shared.items[i]));
    if (bugs_to_diagnose(lab.folder) && !diagnosis_is_written(account.bytes, form))
        printf("Your diagnosis is still empty: answer the questions in %s, then submit again.\n",
               short_path(diagnosis));
    if (work_open(lab.folder, options->source).starter.deal.practice)
        puts("These files began as a set for practice. Your work on the graded starter is in saved/: copy it "
             "back, and submit again.");
    printf("%sHand in %s%s\n", style(stdout, STYLE_BOLD), pack, style(stdout, STYLE_PLAIN));
    return status == EXIT_SUCCESS && shared.count ? EXIT_FINDINGS : status;
}

const Subcommand submit_subcommand = {
    "submit", OPTION_SOURCE | OPTION_SEED, command_submit,
    "clinic submit LAB [--source DIR] [--seed N]\n"
    "    Packs your files and your diagnosis.md as a zip, and checks the pack.\n"};
