/* The stand-in for nvcc sees only to device code. It gives nvcc the stand-in for g++ as its host compiler,
 * which does the rest. So a program is checked whichever of them links it, as CMake's are by g++. */
#include "base/text.h"
#include "clinic/build/build.h"
#include "clinic/exec/session.h"
#include "clinic/exec/stand_ins.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

/* Build tools put long lists of flags in files. */
static void add_from_file(Words *words, const char *path) {
    char *text = read_file(path, NULL);
    wordexp_t found;
    for (char *end = text; end && (end = strpbrk(end, "\r\n"));) *end = ' ';
    if (!text || wordexp(text, &found, WRDE_NOCMD) != 0) fail("cannot read the options in %s", path);
    words_add(words, (const char *const *)found.we_wordv);
}

static Words with_files_read(const Words *arguments) {
    Words words = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if ((same_text(word, "--options-file") || same_text(word, "-optf")) && i + 1 < arguments->count)
            add_from_file(&words, arguments->items[++i]);
        else if (word[0] == '@' && is_file(word + 1) && !ends_with(word, "/sim.flags"))
            add_from_file(&words, word + 1);
        else
            WORDS_ADD(&words, word);
    }
    return words;
}

static _Noreturn void become(Words *words) {
    LIST_ADD(*words, NULL);
    execv(words->items[0], (char *const *)words->items);
    fail("cannot start %s: %s", words->items[0], strerror(errno));
}

static bool is_replaced_file(const char *word) {
    return word[0] != '-' && strchr(name_of(word), '.') && is_replaced_library(word);
}

static _Noreturn void become_nvcc(const Words *arguments) {
    Words words = {0};
    WORDS_ADD(&words, toolchain()->nvcc, "-ccbin", stand_in_path("g++"), "-lineinfo");
    add_simulated_card_flags(&words);
    for (size_t i = 0; i < arguments->count;) {
        CompilerFlag flag = compiler_flag_at(arguments, i);
        if (flag.role == FLAG_DEFAULT_STREAM && same_text(flag.value, "per-thread"))
            WORDS_ADD(&words, "-include", kit_path("grader/rank/sim/libraries/include/clinic_per_thread.h"));
        else if (flag.role != FLAG_REPLACED && !is_replaced_file(arguments->items[i]))
            WORDS_ADD(&words, arguments->items[i], flag.words > 1 ? arguments->items[i + 1] : NULL);
        i += flag.words;
    }
    become(&words);
}

static _Noreturn void become_gcc(const char *compiler, const Words *arguments) {
    const Toolchain *tools = toolchain();
    Words words = {0}, libraries = {0};
    bool has_input = false, links = true;
    add_checked_libraries(&libraries, BACKEND_SIM);
    WORDS_ADD(&words, compiler);
    for (size_t i = 0; i < arguments->count;) {
        CompilerFlag flag = compiler_flag_at(arguments, i);
        const char *word = arguments->items[i];
        bool is_file_name = flag.role == FLAG_UNKNOWN && (word[0] != '-' || !word[1]);
        has_input |= is_file_name;
        links &= !has_word("-c -S -E -M -MM -r -shared -fsyntax-only", word);
        if (flag.role != FLAG_REPLACED && !is_replaced_file(word) &&
            !(is_file_name && words_hold(&libraries, word)))
            WORDS_ADD(&words, word, flag.words > 1 ? arguments->items[i + 1] : NULL);
        i += flag.words;
    }
    if (!has_input) become(&words);
    add_checked_host_flags(&words, false);
    add_checked_include_flags(&words, true);
    WORDS_ADD(&words, "-DMPICH_SKIP_MPICXX");
    for (size_t i = 0; i < tools->mpi_includes.count; i++)
        WORDS_ADD(&words, "-isystem", tools->mpi_includes.items[i]);
    if (!words_hold(&tools->compiler_includes, tools->cuda_include))
        WORDS_ADD(&words, "-isystem", tools->cuda_include);
    if (links) WORDS_ADD(&words, "-x", "none", "-Wl,--defsym=clinic_built_by_exec=1");
    if (links) words_extend(&words, &libraries);
    become(&words);
}

/* Makefiles ask an MPI wrapper for its flags, to give them to another compiler. Every stand-in has them
 * already. */
static void answer_question(const Words *arguments, const char *compiler) {
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i] + starts_with(arguments->items[i], "--");
        if (!starts_with(word, "-show") &&
            !has_word("-compile_info -link_info -compile-info -link-info", word))
            continue;
        puts(strchr(word, ':') ? "" : compiler);
        exit(EXIT_SUCCESS);
    }
}

void stand_in_for_compiler(const char *name, const Words *arguments) {
    bool is_c = has_word("cc gcc mpicc", name);
    if (!is_c && !has_word("nvcc c++ g++ mpicxx mpic++ mpiCC", name)) return;
    Words words = with_files_read(arguments);
    if (same_text(name, "nvcc")) become_nvcc(&words);
    if (starts_with(name, "mpi")) answer_question(&words, is_c ? "gcc" : "g++");
    become_gcc(is_c ? toolchain()->cc : toolchain()->cxx, &words);
}
