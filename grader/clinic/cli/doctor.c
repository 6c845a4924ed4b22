/* clinic doctor: examines the machine, and gives the command that cures each trouble. */
#include "clinic/doctor/doctor.h"

#include "clinic/cli/commands.h"
#include "clinic/system/trouble.h"

#include <stdio.h>
#include <stdlib.h>

static int command_doctor(const Options *options) {
    if (options->operands.count > 0 || options->arguments.count > 0) fail("doctor takes no arguments");
    int troubles = doctor_report();
    puts(troubles ? "\nTake the cure, and then ask the doctor again." : "\nThis machine is ready.");
    return troubles ? EXIT_FINDINGS : EXIT_SUCCESS;
}

const Subcommand doctor_subcommand = {
    "doctor", NO_OPTIONS, command_doctor,
    "clinic doctor\n"
    "    Tries the compilers, MPI and the GPU's driver, and gives the command that cures each trouble.\n"};
