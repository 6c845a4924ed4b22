/* The stand-in for mpiexec and mpirun. It takes MPICH's options and Open MPI's. All ranks run on this
 * machine, so those about hosts and binding change nothing. */
#include "base/phrase.h"
#include "base/text.h"
#include "clinic/exec/session.h"
#include "clinic/exec/stand_ins.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char rank_options[] = "n np c", variable_options[] = "env genv",
                  pair_options[] = "env genv mca gmca prtemca";
static const char single_options[] =
    "n np c x H host hosts f hostfile machinefile ppn N npernode npersocket bind-to map-by rank-by wdir wd "
    "launcher iface timeout prefix envlist genvlist";

static int rank_count(const char *text) {
    char *end = NULL;
    long ranks = strtol(text, &end, 10);
    if (*end || ranks < 1 || ranks > MOST_RANKS)
        fail("mpiexec takes from 1 to %d ranks here, not \"%s\"", MOST_RANKS, text);
    return (int)ranks;
}

/* Returns where the program's name is. */
static size_t read_options(const Words *arguments, int *ranks) {
    size_t i = 0;
    while (i < arguments->count && arguments->items[i][0] == '-') {
        const char *word = arguments->items[i++], *name = word + strspn(word, "-");
        if (!*name) break;
        size_t values = has_word(pair_options, name) ? 2 : has_word(single_options, name);
        if (has_word("version V", name)) puts("clinic's stand-in for mpiexec"), exit(EXIT_SUCCESS);
        if (i + values > arguments->count) fail("mpiexec's %s needs a value", word);
        const char *const *value = &arguments->items[i];
        if (has_word(rank_options, name)) *ranks = rank_count(value[0]);
        if (starts_with(name, "np=") || starts_with(name, "n=")) *ranks = rank_count(strchr(name, '=') + 1);
        if (has_word(variable_options, name)) setenv(value[0], value[1], 1);
        if (same_text(name, "x") && strchr(value[0], '=')) putenv((char *)value[0]);
        if (has_word("wdir wd", name) && chdir(value[0]) != 0)
            fail("mpiexec cannot go to the folder %s", value[0]);
        i += values;
    }
    if (i == arguments->count) fail("mpiexec needs a program to run");
    return i;
}

static Words read_command(const Words *arguments, size_t first) {
    const char *name = arguments->items[first], *on_path = strchr(name, '/') ? NULL : find_program(name);
    Words command = {0};
    if (!on_path && (!is_file(name) || access(name, X_OK) != 0))
        fail("mpiexec cannot run %s: there is no such program", name);
    WORDS_ADD(&command, on_path ? on_path : strchr(name, '/') ? name : format_text("./%s", name));
    for (size_t i = first + 1; i < arguments->count; i++) {
        if (same_text(arguments->items[i], ":") && !same_text(arguments->items[0], "--"))
            fail("not supported: several programs in one mpiexec. That is a limit of the kit, not a fault in "
                 "your program");
        WORDS_ADD(&command, arguments->items[i]);
    }
    return command;
}

int stand_in_for_mpiexec(const Words *arguments) {
    int ranks = 1;
    Words command = read_command(arguments, read_options(arguments, &ranks));
    ExecOptions options = session_options();
    RankLaunch launch = plan_program_launch(ranks, options.seconds, options.mebibytes);
    launch.command = command;
    launch.any_status = true;
    launch.settings.time.is_used = ranks > 1; /* one rank may be timing the others */
    launch.settings.conditions.devices = options.devices;
    launch.settings.plain_mpi = options.plain_mpi;
    WORDS_ADD(&launch.settings.student_folders, "/");
    process_guard();
    Trace trace = launch_program(&launch);

    ExecResults results = {0};
    trace_findings(&trace, EVERY_CASE, &results.findings);
    trace_collect(&trace, EVENT_WARNING, EVERY_CASE, &results.warnings);
    trace_sum_kernels(&trace, EVERY_CASE, &results.kernels);
    /* `run` would build the program again to settle these. Here they can only be passed on. */
    size_t certain = results.warnings.count;
    trace_collect(&trace, EVENT_SUSPICION, EVERY_CASE, &results.warnings);
    for (size_t i = certain; i < results.warnings.count; i++)
        results.warnings.items[i].kind = KIND_LIKELY_MISTAKE;
    for (size_t i = 0; i < results.findings.count; i++)
        finding_relate(&results.findings.items[i], (Place){0}, "in a run of %s, on %s",
                       name_of(command.items[0]), counted((uint64_t)ranks, "rank").text);
    if (!session_add(&results))
        print_program_findings(stderr, &results.findings, &results.warnings);
    else if (results.findings.count)
        fprintf(stderr, "clinic: %s has %s, shown at the end\n", name_of(command.items[0]),
                counted(results.findings.count, "finding").text);
    return results.findings.count || trace.status < 0 ? EXIT_FINDINGS : trace.status;
}
