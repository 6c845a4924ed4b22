#include "clinic/timing/programs.h"

#include "base/text.h"
#include "clinic/build/outline.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const libraries[] = {"cublas", "cusparse", "cusolver"};
static const char *const harness[] = {"card.cu", "main.c", "meter.c", "mpi_calls.c"};

static char *bench_source(const char *lab_folder) { return format_text("%s/bench.cu", lab_folder); }

bool has_bench(const char *lab_folder) { return is_file(bench_source(lab_folder)); }

const char *missing_library(const char *cuda_lib) {
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        const char *name = format_text("lib%s.so", libraries[i]);
        if (!is_file(format_text("%s/%s", cuda_lib, name))) return name;
    }
    return NULL;
}

/* A benchmark that gives its own input and test needs neither the lab's driver nor its suite. */
static bool goes_by_suite(const Lab *lab) {
    Words includes = outline_of(read_file(bench_source(lab->folder), NULL)).includes;
    return words_hold(&includes, "bench/by_suite.h");
}

Build bench_build(const Lab *lab) {
    Build build = lab_program_build(lab, BACKEND_GPU);
    Words with_driver = build.sources;
    build.plain = true;
    build.sources = (Words){0};
    bool by_suite = goes_by_suite(lab);
    for (size_t i = 0; i < with_driver.count; i++)
        if (by_suite || !same_text(with_driver.items[i], format_text("%s/driver.c", lab->folder)))
            WORDS_ADD(&build.sources, with_driver.items[i]);
    WORDS_ADD(&build.sources, bench_source(lab->folder),
              by_suite ? kit_path("common/bench/by_suite.c") : NULL);
    for (size_t i = 0; i < COUNT_OF(harness); i++)
        WORDS_ADD(&build.sources, format_text("%s/%s", kit_path("common/bench"), harness[i]));
    WORDS_ADD(&build.link_flags, kit_path("build/lib/interposer.o"),
              format_text("@%s", kit_path("build/lib/interposer.flags")), "-Wl,--as-needed");
    words_extend(&build.link_flags, &toolchain()->rank_libs);
    return build;
}

Build library_build(const Lab *lab) {
    Lab bare = *lab;
    bare.student_files = bare.student_sources = (Words){0};
    bare.has_extra_files = false;
    Build build = bench_build(&bare);
    const char *folder = toolchain()->cuda_lib;
    WORDS_ADD(&build.flags, "-DBENCH_LIBRARY");
    /* The old kind of path also serves the libraries that these load in turn. */
    WORDS_ADD(&build.link_flags, "-L", folder, "-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker",
              folder);
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        WORDS_ADD(&build.link_flags, format_text("-l%s", libraries[i]));
    return build;
}

/* Any error is left for the real build to meet again, and to tell. */
static _Noreturn void compile_share(const Builds *builds, size_t first, size_t step) {
    Findings errors = {0};
    if (!freopen("/dev/null", "w", stderr)) _exit(EXIT_TROUBLE);
    for (size_t i = first; i < builds->count; i += step) build_program(&builds->items[i], &errors);
    exit(EXIT_SUCCESS);
}

void precompile(const Builds *builds) {
    size_t workers = (size_t)count_cores();
    LIST(pid_t) children = {0};
    fflush(NULL);
    for (size_t i = 0; i < workers && i < builds->count; i++) {
        pid_t child = fork();
        if (child == 0) compile_share(builds, i, workers);
        if (child > 0) LIST_ADD(children, child);
    }
    for (size_t i = 0; i < children.count; i++) process_wait(children.items[i]);
    free(children.items);
}
