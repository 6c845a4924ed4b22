#include "toolchain/build.h"

#include "base/text.h"
#include "system/files.h"
#include "system/paths.h"
#include "system/scratch.h"
#include "system/trouble.h"
#include "toolchain/cache.h"
#include "toolchain/card.h"
#include "toolchain/diagnostics.h"

#include <stdlib.h>
#include <string.h>

enum { COMPILERS_AT_ONCE = 4 };

/* Unoptimized, so that no bug is compiled away and every line is exact. Thrust trips the null and vptr
 * checks.
 */
static const char *const checked_host_flags[] = {"-g",
                                                 "-O0",
                                                 "-fno-omit-frame-pointer",
                                                 "-fno-optimize-sibling-calls",
                                                 "-fsanitize=address",
                                                 "-fsanitize=undefined",
                                                 "-fsanitize-recover=all",
                                                 "-fno-sanitize=null",
                                                 "-fno-sanitize=vptr",
                                                 "-fopenmp",
                                                 NULL};
static const char *const plain_host_flags[] = {"-O2", "-fopenmp", NULL};

bool is_source_file(const char *path) {
    static const char *const endings[] = {".c", ".cu", ".cpp", ".cc", ".cxx"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(path, endings[i])) return true;
    return false;
}

static void add_device_flags(Words *words, const Build *build) {
    WORDS_ADD(words, "-lineinfo", "--expt-relaxed-constexpr");
    if (build->backend == BACKEND_GPU) {
        /* A plain program may be built on a login node, for a card that is elsewhere. */
        int card = card_architecture();
        WORDS_ADD(words, format_text("-arch=sm_%d", card ? card : OLDEST_ARCHITECTURE));
        return;
    }
    WORDS_ADD(words, "-gencode", "arch=compute_75,code=compute_75", "--no-compress");
    WORDS_ADD(words, "-include", kit_path("grader/cudart/include/clinic_sim.h"));
}

static Words compiler_words(const Build *build, const char *source) {
    const Toolchain *tools = toolchain();
    const char *const *host_flags = build->plain ? plain_host_flags : checked_host_flags;
    Words words = {0};
    if (ends_with(source, ".cu")) {
        WORDS_ADD(&words, tools->nvcc, "-ccbin", tools->cxx);
        add_device_flags(&words, build);
        for (; *host_flags; host_flags++) WORDS_ADD(&words, "-Xcompiler", *host_flags);
    } else {
        /* Newer compilers refuse old-style C unless they are permissive. */
        if (ends_with(source, ".c"))
            WORDS_ADD(&words, tools->cc, "-std=gnu17", "-fpermissive");
        else
            WORDS_ADD(&words, tools->cxx);
        /* A distribution's older toolkit may have headers in /usr/include, which must not come first. */
        if (!words_hold(&tools->compiler_includes, tools->cuda_include))
            WORDS_ADD(&words, "-isystem", tools->cuda_include);
        WORDS_ADD(&words, "-fno-diagnostics-show-caret");
        words_add(&words, host_flags);
    }
    WORDS_ADD(&words, "-w", "-DMPICH_SKIP_MPICXX");
    if (!build->plain) WORDS_ADD(&words, "-I", kit_path("grader/mpi/include"));
    words_extend(&words, &build->flags);
    for (size_t i = 0; i < tools->mpi_includes.count; i++)
        WORDS_ADD(&words, "-isystem", tools->mpi_includes.items[i]);
    return words;
}

/* The flag makes nvcc read much of the C++ library, which is a third of a small file's time. So only a file
 * that asks for it gets it. */
static bool finish_compiling(const Build *build, Compilation *compilation) {
    static const char lambdas[] = "--extended-lambda";
    if (compilation_finish(compilation)) return true;
    if (!strstr(compilation->log, lambdas)) return false;
    Words words = compiler_words(build, compilation->source);
    WORDS_ADD(&words, lambdas);
    *compilation = compilation_start(&words, compilation->source);
    return compilation_finish(compilation);
}

static bool compile_sources(const Build *build, Words *objects, Findings *errors) {
    size_t count = build->sources.count, started = 0;
    Compilation *compilations = allocate(count, sizeof *compilations);
    for (size_t i = 0; i < count; i++) {
        for (; started < count && started < i + COMPILERS_AT_ONCE; started++) {
            Words words = compiler_words(build, build->sources.items[started]);
            compilations[started] = compilation_start(&words, build->sources.items[started]);
        }
        if (finish_compiling(build, &compilations[i]))
            LIST_ADD(*objects, compilations[i].object);
        else
            diagnose_compiler(compilations[i].log, compilations[i].source, errors);
    }
    free(compilations);
    return objects->count == count;
}

static char *kit_library(const char *name, const char *ending) {
    char *path = format_text("%s/%s%s", kit_path("build/lib"), name, ending);
    if (!is_file(path)) fail("%s is missing. Build the kit again: %s", path, toolchain_setup_command());
    return path;
}

static void add_libraries(Words *words, const Build *build) {
    const Toolchain *tools = toolchain();
    if (!build->plain) {
        const char *backend = backend_name(build->backend);
        WORDS_ADD(words, "-no-pie", "-fsanitize=address,undefined", kit_library(backend, ".o"),
                  format_text("@%s", kit_library(backend, ".flags")));
        words_extend(words, &tools->rank_libs);
    }
    if (build->backend == BACKEND_GPU)
        WORDS_ADD(words, format_text("%s/libcudart_static.a", tools->cuda_lib));
    words_extend(words, &tools->mpi_libs);
    WORDS_ADD(words, "-fopenmp", "-ldl", "-lrt", "-lm");
}

static const char *compile_and_link(const Build *build, Findings *errors) {
    Words objects = {0};
    if (!compile_sources(build, &objects, errors)) return NULL;

    const char *folder = scratch_folder("link"), *program = format_text("%s/program", folder);
    Command link = {0};
    WORDS_ADD(&link.environment, "LC_ALL=C", format_text("TMPDIR=%s", folder));
    WORDS_ADD(&link.words, toolchain()->cxx, "-o", program);
    words_extend(&link.words, &objects);
    words_extend(&link.words, &build->link_flags);
    add_libraries(&link.words, build);
    int status = 0;
    const char *log = process_capture(link, &status);
    if (status == 0) return program;
    diagnose_linker(log, build, errors);
    return NULL;
}

/* An error is the program's only if the same tools build one that is known to be right, with the kit's part
 * of it. */
const char *build_program(const Build *build, Findings *errors) {
    const char *program = compile_and_link(build, errors);
    if (program) return program;
    Build trial = {.backend = build->backend, .plain = build->plain};
    Findings troubles = {0};
    WORDS_ADD(&trial.sources, kit_path("grader/toolchain/trial.cu"));
    for (size_t i = 0; i < build->sources.count; i++)
        if (strcmp(folder_of(build->sources.items[i]), kit_path("common")) == 0)
            WORDS_ADD(&trial.sources, build->sources.items[i]);
    if (!compile_and_link(&trial, &troubles))
        fail_machine("the compiler cannot work on this machine, which is not your program's fault:\n%s\n%s",
                     troubles.items[0].message, troubles.items[0].detail);
    return NULL;
}

const char *build_suite(const char *source) {
    const Toolchain *tools = toolchain();
    Words words = {0};
    WORDS_ADD(&words, tools->cc, "-std=c17", "-D_GNU_SOURCE", "-O2", "-I", kit_path("grader"), "-I",
              kit_path("common"));
    words_extend(&words, &tools->check_flags);
    Compilation compilation = compilation_start(&words, source);
    if (!compilation_finish(&compilation))
        fail_machine("the lab's suite does not compile:\n%s", compilation.log);

    const char *program = format_text("%s/suite", scratch_folder("suite"));
    Command link = {0};
    WORDS_ADD(&link.words, tools->cc, "-o", program, compilation.object, kit_library("suite", ".a"));
    words_extend(&link.words, &tools->check_flags);
    WORDS_ADD(&link.words, "-lm");
    int status = 0;
    const char *log = process_capture(link, &status);
    if (status != 0) fail_machine("the lab's suite does not link:\n%s", log);
    return program;
}
