#include "clinic/cli/checked_work.h"

#include "base/text.h"
#include "clinic/system/trouble.h"

#include <stdio.h>

CheckedWork check_work(const char *command, const Options *options) {
    const char *name = options_lab(options, command);
    Lab *lab = allocate(1, sizeof *lab);
    *lab = lab_open(name, options->source);
    CheckedWork checked = {.lab = lab, .tunes = options->tune, .work = work_open(name, options->source)};
    if (checked.work.starter.withheld_bugs && same_text(command, "skip"))
        checked.work.starter = starter_in_full(&checked.work.starter);
    const Starter *starter = &checked.work.starter;
    if (options->bug && starter->withheld_bugs) fail("your instructor gives no hints on the planted bugs");
    if ((size_t)options->bug > starter->bugs.count)
        fail("%s has bugs 1 to %zu, and no bug %d", lab->name, starter->bugs.count, options->bug);
    if (options->tune && options->bug) fail("--bug names a planted bug, and does not go with --tune");
    if (options->tune) {
        Tuning tuning = tune_lab(lab, options->backend, options_seed(options));
        checked.verdict = tuning.verdict;
        checked.budget = tuning.leading;
    } else {
        checked.verdict = judge_lab(lab, options->backend, options_seed(options));
    }
    if (options->bug)
        checked.suspect.bug = &starter->bugs.items[options->bug - 1];
    else if (checked.verdict.findings.count > 0 && !checked.budget)
        checked.suspect = find_suspect(&checked.work, &checked.verdict);
    return checked;
}

int bug_number(const CheckedWork *checked, const Bug *bug) {
    return (int)(bug - checked->work.starter.bugs.items) + 1;
}

void offer_other_bugs(const CheckedWork *checked, const char *command) {
    const char *alike = "", *begun = "";
    for (size_t i = 0; i < checked->work.starter.bugs.count; i++) {
        const Bug *bug = &checked->work.starter.bugs.items[i];
        PlaceState state = place_state(&checked->work, bug);
        if (bug == checked->suspect.bug || state == PLACE_REWRITTEN) continue;
        if (state == PLACE_EDITED)
            begun = joined(begun, ", ", format_text("bug %zu", i + 1));
        else if (gives_finding(&checked->work, bug, &checked->verdict))
            alike = joined(alike, ", ", format_text("%zu", i + 1));
    }
    if (*alike)
        printf("Other planted bugs that give the same: %s. To choose one: make %s BUG=N\n", alike, command);
    if (*begun && !checked->suspect.fits && checked->verdict.built)
        printf("A cure may be only half done. You have worked on %s. To go back to one: make %s "
               "BUG=N\n",
               begun, command);
}
