/* The clinic command: picks a command by its name. */
#include "base/text.h"
#include "clinic/cli/commands.h"
#include "clinic/doctor/doctor.h"
#include "clinic/exec/stand_ins.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLINIC_VERSION "1.0.0"

static const Subcommand *const commands[] = {
    &init_subcommand,    &check_subcommand,  &hint_subcommand,     &skip_subcommand,     &watch_subcommand,
    &reset_subcommand,   &blank_subcommand,  &again_subcommand,    &progress_subcommand, &submit_subcommand,
    &run_subcommand,     &exec_subcommand,   &scale_subcommand,    &build_subcommand,    &bench_subcommand,
    &explain_subcommand, &doctor_subcommand, &editor_subcommand,   &grade_subcommand,    &package_subcommand,
    &new_subcommand,     &prove_subcommand,  &starters_subcommand, &bugs_subcommand,
};

static void print_usage(FILE *stream) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) fprintf(stream, "%s\n", commands[i]->usage);
    fputs("Exit status: 0 all is well; 1 findings or failed cases; 2 wrong usage, a missing tool, or "
          "something\n"
          "that the simulator does not support. `clinic --version` gives the version.\n",
          stream);
}

int main(int argc, char **argv) {
    Words arguments = {0};
    words_add(&arguments, (const char *const *)argv + 1);
    stand_in_for_compiler(name_of(argv[0]), &arguments);
    if (has_word("mpiexec mpirun", name_of(argv[0]))) return stand_in_for_mpiexec(&arguments);
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("clinic " CLINIC_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i]->name) != 0) continue;
        Options options = {0};
        if (commands[i]->options == OPTIONS_PASSED_ON)
            words_add(&options.arguments, (const char *const *)argv + 1);
        else if (!options_parse(argc - 1, argv + 1, commands[i]->options, &options)) {
            fputs(commands[i]->usage, stdout);
            return EXIT_SUCCESS;
        }
        process_guard();
        on_machine_trouble(doctor_advise);
        int status = commands[i]->run(&options);
        process_heed_interrupt();
        return status;
    }
    fail("there is no command \"%s\". See: clinic --help", argv[1]);
}
