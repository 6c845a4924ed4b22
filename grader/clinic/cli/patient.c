#include "clinic/cli/patient.h"

#include "base/text.h"
#include "clinic/system/trouble.h"

#include <stdio.h>

Patient patient_examine(const char *command, const Options *options) {
    const char *name = options_lab(options, command);
    Lab *lab = allocate(1, sizeof *lab);
    *lab = lab_open(name, options->source);
    Patient patient = {.lab = lab, .tunes = options->tune, .work = work_open(name, options->source)};
    const Starter *starter = &patient.work.starter;
    if ((size_t)options->bug > starter->bugs.count)
        fail("%s has bugs 1 to %zu, and no bug %d", lab->name, starter->bugs.count, options->bug);
    if (options->tune && options->bug) fail("--bug names a planted bug, and does not go with --tune");
    if (options->tune) {
        Tuning tuning = tune_lab(lab, options->backend, options_seed(options));
        patient.verdict = tuning.verdict;
        patient.budget = tuning.leading;
    } else {
        patient.verdict = judge_lab(lab, options->backend, options_seed(options));
    }
    if (options->bug)
        patient.suspect.bug = &starter->bugs.items[options->bug - 1];
    else if (patient.verdict.findings.count > 0 && !patient.budget)
        patient.suspect = find_suspect(&patient.work, &patient.verdict);
    return patient;
}

int patient_bug_number(const Patient *patient, const Bug *bug) {
    return (int)(bug - patient->work.starter.bugs.items) + 1;
}

void patient_offer_other_bugs(const Patient *patient, const char *command) {
    const char *alike = "", *begun = "";
    for (size_t i = 0; i < patient->work.starter.bugs.count; i++) {
        const Bug *bug = &patient->work.starter.bugs.items[i];
        PlaceState state = place_state(&patient->work, bug);
        if (bug == patient->suspect.bug || state == PLACE_REWRITTEN) continue;
        if (state == PLACE_EDITED)
            begun = joined(begun, ", ", format_text("%zu", i + 1));
        else if (gives_finding(&patient->work, bug, &patient->verdict))
            alike = joined(alike, ", ", format_text("%zu", i + 1));
    }
    if (*alike)
        printf("Other planted bugs that give the same: %s. To choose one: make %s BUG=N\n", alike, command);
    if (*begun && !patient->suspect.fits && patient->verdict.built)
        printf("A cure may be only half done. You have worked on these bugs: %s. To go back to one: make %s "
               "BUG=N\n",
               begun, command);
}
