#include "clinic/timing/timing.h"

#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/report/json.h"
#include "clinic/system/files.h"
#include "clinic/system/pattern.h"
#include "clinic/system/scratch.h"

#include <signal.h>
#include <string.h>

/* The program keeps to its limit by itself. This is for one that has taken the alarm away. */
enum { LIMITS_IN_A_RUN = 4, SPARE_SECONDS = 120, LONGEST_QUOTE = 300 };

/* What a failed CUDA_CHECK said, or else the first line of all. */
static const char *first_words(const char *path) {
    char *text = read_file(path, NULL);
    Match match;
    if (text && pattern_find("([^/]+:[0-9]+: .* failed: .*)$", text, &match))
        return format_text(": %s", match.group[1]);
    for (const char *line; (line = next_line(&text));)
        if (*line) return format_text(": %.*s", LONGEST_QUOTE, line);
    return "";
}

static Timing read_outcome(const char *folder, int status, TimingOrder order) {
    const char *wrong = read_file(format_text("%s/wrong", folder), NULL);
    const char *signal_byte = read_file(format_text("%s/signal", folder), NULL);
    if (wrong) return (Timing){.problem = format_text("went wrong: %s", wrong)};
    if (signal_byte && *signal_byte == SIGALRM)
        return (Timing){.problem = format_text("was stopped after %d seconds in one call", order.limit),
                        .too_slow = true};
    if (signal_byte) return (Timing){.problem = format_text("crashed (%s)", strsignal(*signal_byte))};
    json_t *result = json_load_file(format_text("%s/result.json", folder), 0, NULL);
    if (result && status == 0) return (Timing){.result = result};
    return (Timing){.problem =
                        format_text("ended too soon%s", first_words(format_text("%s/errors", folder)))};
}

Timing time_program(const char *program, TimingOrder order) {
    const char *folder = scratch_folder("bench");
    report_write_json(format_text("%s/order.json", folder),
                      json_pack("{sb si sI si sb si}", "peaks", order.peaks, "workload", order.workload,
                                "seed", (json_int_t)order.seed, "shrink", order.shrink, "trial", order.trial,
                                "limit", order.limit));
    Command command = toolchain_mpiexec(order.ranks);
    command.output = "/dev/null";
    command.errors = format_text("%s/errors", folder);
    WORDS_ADD(&command.words, program, folder);
    /* Threads that have drawn the input leave the cores to the ranks. */
    WORDS_ADD(&command.environment,

              "OMP_WAIT_POLICY=passive", "NVIDIA_TF32_OVERRIDE=0",
              format_text("MPIEXEC_TIMEOUT=%d", LIMITS_IN_A_RUN * order.limit + SPARE_SECONDS));
    return read_outcome(folder, process_run(&command), order);
}
