#include "class/sandbox/view.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not all of /usr, where copies of the kit may lie among the sources and the shared data. */
static const char system_paths[] =
    "{/{,usr/,usr/local/}{bin,sbin,lib,lib32,lib64,libexec,include},/sys,"
    "/etc/{alternatives,ld.so.cache,ld.so.conf,ld.so.conf.d,hosts,nsswitch.conf,nvcc.profile}}";

/* A tool's prefix may be somebody's home, so only the folders that tools use are shown. */
static const char *const prefix_parts[] = {"bin",
                                           "lib",
                                           "lib64",
                                           "libexec",
                                           "include",
                                           "nvvm",
                                           "targets",
                                           "compute-sanitizer",
                                           "x86_64-conda-linux-gnu",
                                           "aarch64-conda-linux-gnu",
                                           NULL};

static const char *const search_paths[] = {"LD_LIBRARY_PATH", "LIBRARY_PATH",       "CPATH",
                                           "C_INCLUDE_PATH",  "CPLUS_INCLUDE_PATH", NULL};
static const char *const kept_variables[] = {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                             "CUDA_VISIBLE_DEVICES", NULL};

/* Not the tests or the benchmarks, which hold cured kernels. */
Words kit_parts(void) {
    Words parts = {0};
    WORDS_ADD(&parts, "build/bin/clinic", "build/lib", "build/toolchain.json", "common", "grader/base",
              "grader/rank", "grader/suite", "grader/clinic");
    return parts;
}

static bool is_shown(const Words *shown, const char *path) {
    for (size_t i = 0; i < shown->count; i++)
        if (same_text(shown->items[i], path) || path_within(path, shown->items[i])) return true;
    return false;
}

static bool is_in_kit(const char *path) { return path_within(path, kit_path("")) != NULL; }

/* By the name that it is known by, and by its real one, which links in other folders may use. */
static void show(Words *shown, const char *path) {
    const char *names[] = {real_path(path), path};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i][0] == '/' && names[i][1] && access(names[i], F_OK) == 0 && !is_in_kit(names[i]) &&
            !is_shown(shown, names[i]))
            WORDS_ADD(shown, names[i]);
}

/* `folder` is one part of an installation, such as its bin. */
static void show_installation(Words *shown, const char *folder) {
    const char *prefix = folder_of(folder);
    for (const char *const *part = prefix_parts; *part && prefix[1]; part++)
        show(shown, format_text("%s/%s", prefix, *part));
}

static void show_tool(Words *shown, const char *tool) {
    show_installation(shown, folder_of(real_path(tool)));
    show_installation(shown, folder_of(tool));
    show(shown, tool);
}

/* A flag such as -L/a or -Wl,-rpath,/a:/b, or a list such as /a:/b. */
static void show_named(Words *shown, const char *text) {
    for (char *rest = format_text("%s", text); rest;) {
        const char *piece = strsep(&rest, ",:=");
        if (starts_with(piece, "-L") || starts_with(piece, "-I")) piece += strlen("-L");
        if (piece[0] == '/') show(shown, piece);
    }
}

static Words shown_paths(const char *bwrap, const Words *shared) {
    const Toolchain *tools = toolchain();
    Words shown = {0}, programs = {0}, behind_wrappers = {0}, flags = {0};
    glob_t system = {0};
    glob(system_paths, GLOB_BRACE, NULL, &system);
    for (size_t i = 0; i < system.gl_pathc; i++) show(&shown, system.gl_pathv[i]);
    WORDS_ADD(&programs, tools->cc, tools->cxx, tools->nvcc, tools->mpiexec, bwrap);
    for (size_t i = 0; i < programs.count; i++) show_tool(&shown, programs.items[i]);
    WORDS_ADD(&behind_wrappers, tools->cuda_bin, tools->gcc_bin);
    words_extend(&behind_wrappers, &tools->mpi_includes);
    for (size_t i = 0; i < behind_wrappers.count; i++) show_installation(&shown, behind_wrappers.items[i]);
    WORDS_ADD(&flags, tools->cuda_include, tools->cuda_lib);
    words_extend(&flags, &tools->compiler_includes);
    words_extend(&flags, &tools->mpi_includes);
    words_extend(&flags, &tools->mpi_libs);
    words_extend(&flags, &tools->rank_libs);
    words_extend(&flags, &tools->check_flags);
    for (const char *const *name = search_paths; *name; name++) WORDS_ADD(&flags, getenv(*name));
    for (size_t i = 0; i < flags.count; i++) show_named(&shown, flags.items[i]);
    for (size_t i = 0; i < shared->count; i++) show(&shown, shared->items[i]);
    return shown;
}

/* A path may be shown under several names, as /lib and /usr/lib are one folder. */
static void cover(Words *words, Words *covered, const Words *shown, const char *secret) {
    if (access(secret, F_OK) != 0) return;
    secret = real_path(secret);
    for (size_t i = 0; i < shown->count; i++) {
        const char *real = real_path(shown->items[i]), *rest = path_within(secret, real);
        if (!rest && !same_text(secret, real)) continue;
        const char *place = rest ? format_text("%s/%s", shown->items[i], rest) : shown->items[i];
        if (is_shown(covered, place)) continue;
        WORDS_ADD(covered, place);
        if (is_folder(secret))
            WORDS_ADD(words, "--tmpfs", place, "--remount-ro", place);
        else
            WORDS_ADD(words, "--ro-bind", "/dev/null", place);
    }
}

static void add_devices(Words *words) {
    glob_t devices = {0};
    glob("/dev/{nvidia*,dxg}", GLOB_BRACE, NULL, &devices);
    for (size_t i = 0; i < devices.gl_pathc; i++)
        WORDS_ADD(words, "--dev-bind", devices.gl_pathv[i], devices.gl_pathv[i]);
}

Words view_words(const char *bwrap, Backend backend, const Words *shared, const Words *hidden) {
    Words words = {0}, shown = shown_paths(bwrap, shared), parts = kit_parts(), secrets = {0}, covered = {0};
    for (size_t i = 0; i < shown.count; i++) WORDS_ADD(&words, "--ro-bind", shown.items[i], shown.items[i]);
    WORDS_ADD(&secrets, kit_path(""));
    words_extend(&secrets, hidden);
    for (size_t i = 0; i < shown.count; i++) /* where `make install` puts a kit */
        WORDS_ADD(&secrets, format_text("%s/kernel-clinic", shown.items[i]));
    for (size_t i = 0; i < secrets.count; i++) cover(&words, &covered, &shown, secrets.items[i]);

    WORDS_ADD(&parts, "build/bin/clinic-class", is_folder(kit_path("build/cuda")) ? "build/cuda" : NULL);
    if (is_folder(kit_path("build/mpich"))) WORDS_ADD(&parts, "build/mpich");
    for (size_t i = 0; i < parts.count; i++)
        WORDS_ADD(&words, "--ro-bind", kit_path(parts.items[i]),
                  format_text(KIT_INSIDE "/%s", parts.items[i]));
    WORDS_ADD(&words, "--proc", "/proc", "--dev", "/dev");
    if (backend == BACKEND_GPU) add_devices(&words);
    return words;
}

Words view_environment(void) {
    Words settings = {0}, names = {0};
    /* nvcc finds its host compiler by PATH. A fixed count of threads keeps large machines within the limits.
     */
    WORDS_ADD(&settings, format_text("PATH=%s:/usr/bin:/bin", folder_of(toolchain()->cc)),
              "OMP_NUM_THREADS=4");
    words_add(&names, search_paths);
    words_add(&names, kept_variables);
    for (size_t i = 0; i < names.count; i++)
        if (getenv(names.items[i]))
            WORDS_ADD(&settings, format_text("%s=%s", names.items[i], getenv(names.items[i])));
    return settings;
}
