/* clinic watch: checks a lab again whenever a student's file is saved. It polls, which works on every file
 * system, and each check is a process of its own, so that one that fails does not end the watch. */
#include "cli/commands.h"
#include "loop/course.h"
#include "report/terminal.h"
#include "system/paths.h"
#include "system/scratch.h"
#include "tune/stage.h"

#include <time.h>

enum { POLL_NANOSECONDS = 250000000 };

/* An editor may save in several steps, so a change counts once it has held for a whole poll. */
static uint64_t await_change(const Words *files, uint64_t checked) {
    for (uint64_t earlier = checked;;) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        process_heed_interrupt();
        uint64_t now = fingerprint_files(files);
        if (now != checked && now == earlier) return now;
        earlier = now;
    }
}

static _Noreturn int command_watch(const Options *options) {
    Lab lab = lab_open(options_lab(options, "watch"), options->source);
    if (options->tune) stage_open(&lab); /* so that a lab without one is refused at once */
    Command check = {0};
    WORDS_ADD(&check.words, kit_path("build/bin/clinic"), "check", lab.folder, "--backend",
              backend_name(options->backend));
    if (options->source) WORDS_ADD(&check.words, "--source", options->source);
    if (options->seed >= 0) WORDS_ADD(&check.words, "--seed", format_text("%u", options_seed(options)));
    if (options->tune) WORDS_ADD(&check.words, "--tune");
    if (options->html) WORDS_ADD(&check.words, "--html", options->html);
    /* A check that is ended part way leaves its files where ours are removed. */
    WORDS_ADD(&check.environment, format_text("TMPDIR=%s", scratch_folder("checks")));

    for (uint64_t checked = fingerprint_files(&lab.student_files);;
         checked = await_change(&lab.student_files, checked)) {
        fputs(style(stdout, STYLE_NEW_SCREEN), stdout);
        fflush(stdout);
        process_run(&check);
        puts("Watching: save to check again. Ctrl-C ends this.");
        fflush(stdout);
    }
}

const Subcommand watch_subcommand = {
    "watch", "sbeHT", command_watch,
    "clinic watch LAB [--source DIR] [--backend sim|gpu] [--seed N] [--tune] [--html FILE]\n"
    "    Checks a lab again whenever one of the student's files is saved.\n"};
