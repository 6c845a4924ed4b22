/* Exams of the compilers: that they are there, that nvcc takes this gcc, and that sanitized programs start.
 */
#include "clinic/doctor/exam.h"

#include "clinic/build/compiler.h"
#include "clinic/build/flags.h"
#include "clinic/build/toolchain.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"

#include <stdlib.h>
#include <string.h>

static const char *const flag_variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
static const char too_new[] = "unsupported GNU version";

ExamResult examine_tools(void) {
    const char *missing = toolchain_missing();
    if (missing) return (ExamResult){format_text("%s is missing", missing), toolchain_setup_command()};
    return (ExamResult){"the compilers and MPICH are where set-up found them", NULL};
}

static const char *version_of(const char *program, const char *option, const char *pattern) {
    Command ask = {0};
    const char *said = NULL;
    Match match;
    WORDS_ADD(&ask.words, program, option);
    return trial_run(ask, &said) && pattern_find(pattern, said, &match) ? format_text("%s", match.group[1])
                                                                        : "?";
}

/* `unset` names variables that nvcc is not to see. */
static bool compiles_kernel(const Words *unset, const char **said) {
    Recipe recipe = {.source = trial_file("trial.cu", "__global__ void nothing(void) {}\n")};
    recipe.is_cuda = true;
    WORDS_ADD(&recipe.words, toolchain()->nvcc);
    add_simulated_card_flags(&recipe.words);
    Command nvcc = compiler_command(&recipe, folder_of(recipe.source));
    words_extend(&nvcc.environment, unset);
    return trial_run(nvcc, said);
}

ExamResult examine_nvcc(void) {
    const Toolchain *tools = toolchain();
    const char *said = NULL, *nvcc = version_of(tools->nvcc, "--version", "release ([0-9.]+)"),
               *gcc = version_of(tools->cxx, "-dumpfullversion", "([0-9.]+)");
    Words unset = {0};
    if (compiles_kernel(&unset, &said))
        return (ExamResult){format_text("nvcc %s compiles a kernel, with gcc %s", nvcc, gcc), NULL};

    const char *complaint = trial_complaint(said), *set = "";
    for (size_t i = 0; i < COUNT_OF(flag_variables); i++) {
        if (!getenv(flag_variables[i])) continue;
        set = format_text("%s %s", set, flag_variables[i]);
        WORDS_ADD(&unset, flag_variables[i]);
    }
    if (*set && compiles_kernel(&unset, &said))
        return (ExamResult){
            format_text("the environment hands nvcc flags that it refuses (%s). mpicc's flags, such as "
                        "-pthread and -Wl,..., are for gcc; the kit sorts them out by itself",
                        complaint),
            format_text("unset%s", set)};
    if (strstr(said, too_new))
        return (ExamResult){
            format_text("gcc %s is newer than nvcc accepts. Set-up finds or installs an older one", gcc),
            toolchain_setup_command()};
    return (ExamResult){format_text("nvcc cannot compile an empty kernel: %s", trial_complaint(said)),
                        toolchain_setup_command()};
}

ExamResult examine_plain_nvcc(void) {
    const char *nvcc = find_program("nvcc"), *said = NULL;
    if (!nvcc) return (ExamResult){0};
    Command plain = {.folder = folder_of(trial_file("empty.cu", "\n"))};
    WORDS_ADD(&plain.environment, "TMPDIR=.");
    WORDS_ADD(&plain.words, format_text("%s/nvcc", real_path(folder_of(nvcc))), "-E", "-o", "/dev/null",
              "empty.cu");
    if (trial_run(plain, &said) || !strstr(said, too_new)) return (ExamResult){0};
    return (ExamResult){
        "the gcc on PATH is newer than nvcc accepts. The labs use another, but nvcc typed by hand fails",
        format_text("export NVCC_CCBIN=%s", shell_word(toolchain()->cxx))};
}

ExamResult examine_sanitizers(void) {
    const char *source = trial_file("trial.c", "int main(void) { return 0; }\n"), *said = NULL;
    const char *program = format_text("%s/trial", folder_of(source));
    Command build = {0}, run = {0};
    WORDS_ADD(&build.words, toolchain()->cc, "-no-pie", "-fsanitize=address,undefined", source, "-o",
              program);
    if (!trial_run(build, &said))
        return (ExamResult){format_text("gcc cannot link its sanitizers: %s", trial_complaint(said)),
                            toolchain_setup_command()};
    WORDS_ADD(&run.words, program);
    WORDS_ADD(&run.environment, "ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0", "LD_PRELOAD");
    if (trial_run(run, &said)) return (ExamResult){"programs run under AddressSanitizer", NULL};

    Advice limit = room_for_sanitizer();
    if (limit.trouble) return (ExamResult){limit.trouble, limit.cure};
    return (ExamResult){format_text("a sanitized program does not start: %s", trial_complaint(said)),
                        toolchain_setup_command()};
}
