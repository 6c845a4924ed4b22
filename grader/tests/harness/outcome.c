#include "tests/harness/outcome.h"

#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/scratch.h"

#include <string.h>

Outcome command_outcome(Command command) {
    const char *folder = scratch_folder("outcome");
    command.output = format_text("%s/out", folder);
    command.errors = format_text("%s/err", folder);
    Outcome outcome = {.status = process_run(&command)};
    outcome.out = read_file(command.output, NULL);
    outcome.err = read_file(command.errors, NULL);
    return outcome;
}

Outcome words_outcome(const char *const *words) {
    Command command = {0};
    words_add(&command.words, words);
    return command_outcome(command);
}

Outcome clinic_outcome(const char *const *arguments, const char *input) {
    const char *report = format_text("%s/report.json", scratch_folder("report"));
    Command command = {.input = input};
    WORDS_ADD(&command.words, kit_path("build/bin/clinic"), arguments[0]);
    if (strcmp(arguments[0], "run") == 0 || strcmp(arguments[0], "check") == 0)
        WORDS_ADD(&command.words, "--json", report);
    words_add(&command.words, arguments + 1);
    Outcome outcome = command_outcome(command);
    outcome.report = json_load_file(report, 0, NULL);
    return outcome;
}

json_t *outcome_findings(const Outcome *outcome) { return json_object_get(outcome->report, "findings"); }

json_t *outcome_first_finding(const Outcome *outcome) { return json_array_get(outcome_findings(outcome), 0); }
