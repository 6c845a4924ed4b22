/* clinic watch: checks a lab again whenever a student's file is saved. It polls, which works on every file
 * system, and each check is a process of its own, so that one that fails does not end the watch. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/course/course.h"
#include "clinic/judge/student_files.h"
#include "clinic/judge/tuning.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"

#include <stdlib.h>
#include <time.h>

enum { POLL_NANOSECONDS = 250000000 };

/* The answer gains and loses files as the student works. One that it includes may not be there yet. */
static Words watched_files(const Lab *lab, const char *source) {
    const char *path = source ? source : lab->folder;
    const StudentFolder folder = student_folder_on_disk(path);
    StudentFiles answer = student_files_choose(lab->folder, &lab->manifest.files, &folder);
    Words names = folder_names(path), files = {0};
    for (size_t i = 0; i < names.count; i++)
        if (is_source_file(names.items[i])) WORDS_ADD(&answer.all, names.items[i]);
    words_extend(&answer.all, &answer.absent);
    for (size_t i = 0; i < answer.all.count; i++)
        WORDS_ADD(&files, format_text("%s/%s", path, answer.all.items[i]));
    return files;
}

/* An editor may save in several steps, so a change counts once it has held for a whole poll. */
static void await_change(const Words *files, const char *checked) {
    bool has_settled = false;
    for (char *earlier = NULL; !has_settled;) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        process_heed_interrupt();
        char *now = fingerprint_files(files);
        has_settled = !same_text(now, checked) && same_text(now, earlier);
        free(earlier);
        earlier = now;
        if (has_settled) free(now);
    }
}

static _Noreturn int command_watch(const Options *options) {
    Lab lab = lab_open(options_lab(options, "watch"), options->source);
    if (options->tune) require_tune_stage(&lab);
    Command check = {0};
    WORDS_ADD(&check.words, kit_path("build/bin/clinic"), "check", lab.folder, "--backend",
              backend_name(options->backend));
    if (options->source) WORDS_ADD(&check.words, "--source", options->source);
    if (options->seed >= 0) WORDS_ADD(&check.words, "--seed", format_text("%u", options_seed(options)));
    if (options->tune) WORDS_ADD(&check.words, "--tune");
    if (options->html) WORDS_ADD(&check.words, "--html", options->html);
    /* A check that is ended part way leaves its files where ours are removed. */
    WORDS_ADD(&check.environment, format_text("TMPDIR=%s", scratch_folder("checks")));

    for (;;) {
        Words files = watched_files(&lab, options->source);
        const char *checked = fingerprint_files(&files);
        fputs(style(stdout, STYLE_NEW_SCREEN), stdout);
        fflush(stdout);
        process_run(&check);
        puts("Watching: save to check again. Ctrl-C ends this.");
        fflush(stdout);
        await_change(&files, checked);
    }
}

const Subcommand watch_subcommand = {
    "watch", OPTION_SOURCE | OPTION_BACKEND | OPTION_SEED | OPTION_HTML | OPTION_TUNE, command_watch,
    "clinic watch LAB [--source DIR] [--backend sim|gpu] [--seed N] [--tune] [--html FILE]\n"
    "    Checks a lab again whenever one of the student's files is saved.\n"};
