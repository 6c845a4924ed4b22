#include "clinic/build/toolchain.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

static Toolchain tools;
static const char *missing;

static const char *path_setting(const json_t *json, const char *key) {
    const char *value = json_string_value(json_object_get(json, key)), *path = value ? kit_path(value) : key;
    if (!missing && (!value || access(path, X_OK) != 0)) missing = path;
    return path;
}

/* An MPICH that set-up fetched lies in the kit, and moves with it. */
static void locate_mpich(const char *library) {
    for (size_t i = 0; i < tools.mpi_includes.count; i++)
        tools.mpi_includes.items[i] = kit_path(tools.mpi_includes.items[i]);
    if (!library || !*library) return;
    /* The older kind of run path comes before LD_LIBRARY_PATH, which may lead to the MPICH that failed. */
    WORDS_ADD(&tools.mpi_libs, kit_path(library), "-Wl,--disable-new-dtags", "-Xlinker",
              format_text("-rpath=%s", folder_of(kit_path(library))));
}

const char *toolchain_missing(void) {
    if (tools.cc) return missing;
    const json_t *json = json_load_file(kit_path("build/toolchain.json"), 0, NULL);
    if (!json) missing = kit_path("build/toolchain.json");
    tools = (Toolchain){
        .cc = path_setting(json, "cc"),
        .cxx = path_setting(json, "cxx"),
        .nvcc = path_setting(json, "nvcc"),
        .mpiexec = path_setting(json, "mpiexec"),
        .cuda_include = path_setting(json, "cuda_include"),
        .cuda_lib = path_setting(json, "cuda_lib"),
        .cuda_bin = path_setting(json, "cuda_bin"),
        .gcc_bin = path_setting(json, "gcc_bin"),
        .compiler_includes = words_at(json, "compiler_includes"),
        .mpi_includes = words_at(json, "mpi_includes"),
        .mpi_libs = words_at(json, "mpi_libs"),
        .rank_libs = words_at(json, "rank_libs"),
        .check_flags = words_at(json, "check_flags"),
    };
    locate_mpich(json_string_value(json_object_get(json, "mpi_library")));
    return missing;
}

const Toolchain *toolchain(void) {
    if (toolchain_missing())
        fail("%s is missing, which is no fault of your program.\nThe cure: %s", missing,
             toolchain_setup_command());
    return &tools;
}

const char *backend_name(Backend backend) { return backend == BACKEND_GPU ? "gpu" : "sim"; }

Backend backend_named(const char *name) {
    if (same_text(name, "sim")) return BACKEND_SIM;
    if (same_text(name, "gpu")) return BACKEND_GPU;
    fail("the back end is sim or gpu, not \"%s\"", name);
}

Words toolchain_system_folders(void) {
    Words folders = {0}, includes = {0};
    WORDS_ADD(&includes, toolchain()->cuda_include);
    words_extend(&includes, &tools.compiler_includes);
    words_extend(&includes, &tools.mpi_includes);
    WORDS_ADD(&folders, "/usr/include", "/usr/lib");
    for (size_t i = 0; i < includes.count; i++) WORDS_ADD(&folders, real_path(includes.items[i]));
    WORDS_ADD(&folders, kit_path("grader/rank/mpi/include"), kit_path("grader/rank/sim/libraries/include"));
    return folders;
}

bool toolchain_owns(const char *file) {
    static Words folders;
    if (folders.count == 0) folders = toolchain_system_folders();
    char *real = real_path(file);
    bool found = false;
    for (size_t i = 0; i < folders.count && !found; i++) found = path_within(real, folders.items[i]) != NULL;
    free(real);
    return found;
}

const char *toolchain_binutil(const char *name) {
    const char *beside = format_text("%s/%s", folder_of(toolchain()->cc), name);
    return is_file(beside) ? beside : name;
}

Command toolchain_mpiexec(int ranks) {
    /* mpiexec dies of SIGPIPE if it passes the end of its input on to ranks that have already finished. */
    Command command = {.endless_input = true};
    WORDS_ADD(&command.words, toolchain()->mpiexec, "-launcher", "fork", "-hosts", "localhost", "-localhost",
              "127.0.0.1", "-n", format_text("%d", ranks));
    WORDS_ADD(&command.environment, "UCX_TLS=self,sm", "FI_TCP_IFACE=lo", "FI_SOCKETS_IFACE=lo",
              "NCCL_SOCKET_IFNAME=lo", "UCX_LOG_LEVEL=error", "MPIEXEC_TIMEOUT");
    /* MPICH 5 would read other ranks' memory directly, and abort where the system lacks that call. */
    WORDS_ADD(&command.environment, "MPIR_CVAR_CH4_CMA_ENABLE=0");
    /* Crashes are left to our own handlers. hwloc would load OpenCL and X11 into every rank, and have each
     * survey the PCI bus. */
    WORDS_ADD(&command.environment,
              "UCX_ERROR_SIGNALS=", "HWLOC_PLUGINS_PATH=", "HWLOC_COMPONENTS=no_os,stop");
    return command;
}

bool kit_is_installed(void) { return !is_file(kit_path("Makefile")); }

const char *toolchain_setup_command(void) {
    if (!kit_is_installed()) return format_text("make -C %s setup", shell_word(kit_path("")));
    const char *prefix = shell_word(folder_of(folder_of(kit_path(""))));
    return format_text(
        "sh -c 'make setup && make install PREFIX=\"$0\"' %s    # in the kit's unpacked package", prefix);
}

const char *toolchain_conda_command(void) {
    return format_text("micromamba create -y -f %s && micromamba run -n kernel-clinic %s",
                       shell_word(kit_path("environment.yml")), toolchain_setup_command());
}
