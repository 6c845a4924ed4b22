#include "clinic/build/build.h"

#include "base/text.h"
#include "clinic/build/cache.h"
#include "clinic/build/card.h"
#include "clinic/build/checks_off.h"
#include "clinic/build/diagnostics.h"
#include "clinic/build/linkage.h"
#include "clinic/build/outline.h"
#include "clinic/build/warnings.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { COMPILERS_AT_ONCE = 4 };

bool is_source_file(const char *path) {
    static const char *const endings[] = {".c", ".cu", ".cpp", ".cc", ".cxx"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(path, endings[i])) return true;
    return false;
}

bool is_code_file(const char *path) {
    return is_source_file(path) || pattern_find("\\.(h|hpp|cuh)$", path, NULL);
}

/* What a source may use that costs nvcc much time to make ready. */
typedef struct {
    bool device_lambdas; /* allowing them makes it read much of the C++ library */
    bool
        cpp_library; /* whose special functions, which <cmath> brings, are a quarter of a small file's time */
} Needs;

/* Looks in the source, and in the headers that it includes from its own folder or from one given by -I. */
static Needs needs_of(const Build *build, const char *source) {
    static const char library_use[] = "\\bstd\\b|include\\s*(<([^>]*/|[^>.]*>)|\"[^\".][^\"]*/)";
    Needs needs = {.cpp_library = words_hold(&build->flags, "-include")};
    Words files = {0};
    WORDS_ADD(&files, source);
    for (size_t i = 0; i < files.count && !needs.device_lambdas; i++) {
        const char *text = read_file(files.items[i], NULL);
        Outline outline = outline_of(text ? text : "");
        needs.device_lambdas = outline.may_have_device_lambda;
        needs.cpp_library |= needs.device_lambdas || pattern_find(library_use, text ? text : "", NULL);
        Words folders = {0};
        WORDS_ADD(&folders, folder_of(files.items[i]), ""); /* the second is for a name that starts with / */
        words_extend(&folders, &build->flags);
        for (size_t j = 0; j < outline.includes.count; j++)
            for (size_t k = 0; k < folders.count; k++) {
                const char *path =
                    real_path(format_text("%s/%s", folders.items[k], outline.includes.items[j]));
                if (is_file(path) && !words_hold(&files, path)) WORDS_ADD(&files, path);
            }
    }
    return needs;
}

/* A plain program may be built on a login node, for a card that is elsewhere. */
static void add_card_flags(Words *words, const Build *build) {
    if (build->backend == BACKEND_SIM)
        add_simulated_card_flags(words);
    else
        WORDS_ADD(words, format_text("-arch=sm_%d",
                                     card_architecture() ? card_architecture() : OLDEST_ARCHITECTURE));
}

static void add_device_flags(Words *words, const Build *build, const char *source) {
    WORDS_ADD(words, "-x", "cu", "-lineinfo", "--expt-relaxed-constexpr");
    /* ptxas cannot read a path with a double quote. It is then only asked for its version, and the simulator
     * does without the count of registers. */
    if (build->backend == BACKEND_SIM && (strchr(source, '"') || strchr(kit_path(""), '"')))
        WORDS_ADD(words, "-arch=compute_90", "-code=compute_90", "--no-compress", "-Xptxas", "--version");
    else
        add_card_flags(words, build);
    words_extend(words, &build->asked.device);
    if (build->asked.relocatable) WORDS_ADD(words, "-rdc=true");
    if (build->asked.per_thread_streams && build->backend == BACKEND_GPU)
        WORDS_ADD(words, "--default-stream=per-thread");
}

/* Code in a jail gets a copy of the lab's folder, without what is withheld. */
static const char *folder_for_jail(Recipe *recipe, const Build *build, const char *folder) {
    if (!build->lab_folder ||
        !(same_text(folder, build->lab_folder) || path_within(folder, build->lab_folder)))
        return folder;
    const char *copy = scratch_folder("headers");
    Words paths = is_folder(folder) ? folder_entries(folder) : (Words){0};
    for (size_t i = 0; i < paths.count; i++)
        copy_tree(paths.items[i], format_text("%s/%s", copy, name_of(paths.items[i])));
    for (size_t i = 0; i < build->withheld.count; i++)
        if (path_within(build->withheld.items[i], folder))
            remove(format_text("%s/%s", copy, path_within(build->withheld.items[i], folder)));
    WORDS_ADD(&recipe->readable, copy);
    return copy;
}

static void add_preprocessor_flags(Recipe *recipe, const Build *build) {
    const Toolchain *tools = toolchain();
    Words *flags = &recipe->preprocessor;
    WORDS_ADD(flags, "-DMPICH_SKIP_MPICXX");
    if (!build->plain) add_checked_include_flags(flags, build->backend == BACKEND_SIM);
    for (size_t i = 0; i < build->flags.count; i++) {
        const char *flag = build->flags.items[i];
        /* nvcc preprocesses twice, and only what it is given itself is kept to the first time. */
        if (same_text(flag, "-D") || same_text(flag, "-U") || same_text(flag, "-include"))
            WORDS_ADD(&recipe->words, flag, build->flags.items[++i]);
        else
            WORDS_ADD(flags,
                      recipe->is_foreign && jail_is_wanted() ? folder_for_jail(recipe, build, flag) : flag);
    }
    for (size_t i = 0; i < tools->mpi_includes.count; i++)
        WORDS_ADD(flags, "-isystem", tools->mpi_includes.items[i]);
}

static Recipe recipe_for(const Build *build, const char *source) {
    const Toolchain *tools = toolchain();
    Recipe recipe = {.source = source,
                     .is_cuda = build->asked.all_cuda || ends_with(source, ".cu"),
                     .is_foreign = words_hold(&build->student_files, source)};
    Words host_flags = {0}, *words = &recipe.words;
    bool is_c = !recipe.is_cuda && ends_with(source, ".c");
    const char *standard = build->asked.standard;
    words_extend(&host_flags, &build->asked.host);
    WORDS_ADD(&host_flags, "-fopenmp");
    if (build->plain)
        WORDS_ADD(&host_flags, "-O2");
    else
        add_checked_host_flags(&host_flags, build->zero_locals);
    WORDS_ADD(words, recipe.is_cuda ? tools->nvcc : is_c ? tools->cc : tools->cxx);
    add_preprocessor_flags(&recipe, build);
    add_warning_flags(&host_flags, recipe.is_cuda);
    /* Newer compilers refuse old-style C unless they are permissive. */
    if (is_c) WORDS_ADD(words, "-std=gnu17", "-fpermissive");
    if (standard && is_c == !strstr(standard, "++"))
        WORDS_ADD(words, format_text("-std=%s",
                                     recipe.is_cuda ? format_text("c%s", strstr(standard, "++")) : standard));
    if (recipe.is_foreign && !build->plain) keep_checks_on(&host_flags, &recipe.preprocessor);
    if (recipe.is_cuda) {
        add_device_flags(words, build, source);
        Needs needs = needs_of(build, source);
        if (needs.device_lambdas) WORDS_ADD(words, "--extended-lambda");
        if (!needs.cpp_library) WORDS_ADD(&recipe.preprocessor, "-D_GLIBCXX_BITS_SPECFUN_H");
        for (size_t i = 0; i < host_flags.count; i++) WORDS_ADD(words, "-Xcompiler", host_flags.items[i]);
        return recipe;
    }

    WORDS_ADD(words, "-fno-diagnostics-show-caret");
    words_extend(words, &host_flags);
    /* A distribution's older toolkit may have headers in /usr/include, which must not come first. */
    if (!words_hold(&tools->compiler_includes, tools->cuda_include))
        WORDS_ADD(&recipe.preprocessor, "-isystem", tools->cuda_include);
    return recipe;
}

static bool compile_sources(const Build *build, Objects *objects, Findings *errors) {
    size_t count = build->sources.count, started = 0;
    Compilation *compilations = allocate(count, sizeof *compilations);
    for (size_t i = 0; i < count; i++) {
        size_t running = 0;
        for (size_t j = i; j < started; j++) running += compilations[j].compiler != 0;
        for (; started < count && running < COMPILERS_AT_ONCE; started++) {
            Recipe recipe = recipe_for(build, build->sources.items[started]);
            compilations[started] = compilation_start(&recipe);
            running += compilations[started].compiler != 0;
        }
        if (i == 0 && build->meanwhile) build->meanwhile(build->subject);
        Compilation *compilation = &compilations[i];
        if (!compilation_finish(compilation)) {
            diagnose_compiler(compilation->said, compilation->recipe.source, errors);
        } else if (functions_are_checked(compilation, errors)) {
            if (build->warnings) read_warnings(compilation->said, build, build->warnings);
            compilation_keep(compilation);
            LIST_ADD(*objects, (Object){.path = compilation->object,
                                        .source = compilation->recipe.source,
                                        .is_students = compilation->recipe.is_foreign});
        }
    }
    free(compilations);
    return objects->count == count;
}

/* `make corpus-ubsan` names another build of the libraries. */
static char *kit_library(const char *name, const char *ending) {
    const char *other = getenv("CLINIC_LIBRARIES");
    char *path = format_text("%s/%s%s", other ? other : kit_path("build/lib"), name, ending);
    if (!is_file(path)) fail("%s is missing. Build the kit again: %s", path, toolchain_setup_command());
    return path;
}

static void add_common_libraries(Words *words) {
    words_extend(words, &toolchain()->mpi_libs);
    WORDS_ADD(words, "-fopenmp", "-lstdc++", "-ldl", "-lrt", "-lm");
}

void add_checked_libraries(Words *words, Backend backend) {
    const char *name = backend_name(backend);
    WORDS_ADD(words, "-no-pie", "-fsanitize=address,undefined",
              format_text("%s/libcudadevrt.a", toolchain()->cuda_lib), kit_library(name, ".o"),
              format_text("@%s", kit_library(name, ".flags")));
    words_extend(words, &toolchain()->rank_libs);
    if (backend == BACKEND_SIM) add_common_libraries(words);
}

/* Those of NVIDIA's libraries that the simulator has stand-ins for, as far as this toolkit has them. */
static void add_nvidia_libraries(Words *words) {
    static const char *const names[] = {"libcublas.so", "libcurand.so", "libnccl.so", "stubs/libcuda.so"};
    const char *folder = toolchain()->cuda_lib;
    WORDS_ADD(words, format_text("%s/libcudart_static.a", folder), "-Xlinker",
              format_text("-rpath=%s", folder), "-Wl,--push-state,--as-needed");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_file(format_text("%s/%s", folder, names[i])))
            WORDS_ADD(words, format_text("%s/%s", folder, names[i]));
    /* NCCL comes apart from the toolkit, and is usually among the system's libraries. */
    Command query = {0};
    WORDS_ADD(&query.words, toolchain()->cxx, "-print-file-name=libnccl.so");
    char *said = process_capture(query, &(int){0});
    const char *nccl = next_line(&said);
    WORDS_ADD(words, nccl && nccl[0] == '/' ? nccl : NULL, "-Wl,--pop-state");
}

static void add_libraries(Words *words, const Build *build) {
    if (build->asked.per_thread_streams) WORDS_ADD(words, PER_THREAD_STREAMS_FLAG);
    if (!build->plain) add_checked_libraries(words, build->backend);
    if (build->backend == BACKEND_SIM) return;
    add_nvidia_libraries(words);
    add_common_libraries(words);
}

/* Relocatable device code is linked by nvcc first, into one more object. NULL after adding an error. */
static const char *link_device_code(const Build *build, const Objects *objects, Findings *errors) {
    const char *folder = scratch_folder("link");
    Words words = {0};
    WORDS_ADD(&words, toolchain()->nvcc, "-dlink", "-o", OBJECT_FILE);
    add_card_flags(&words, build);
    for (size_t i = 0; i < objects->count; i++) {
        const char *name = format_text("%zu.o", i);
        copy_tree(objects->items[i].path, format_text("%s/%s", folder, name));
        WORDS_ADD(&words, name);
    }
    int status = 0;
    const char *log = process_capture(nvcc_command(&words, folder), &status);
    if (status == 0) return format_text("%s/" OBJECT_FILE, folder);
    diagnose_linker(log, build, errors);
    return NULL;
}

static _Noreturn void refuse_suite(const char *step, const char *said) {
    heed_advice(room_complaint(said));
    fail_machine("the lab's suite does not %s:\n%s", step, said);
}

static const char *compile_suite(const char *source) {
    const Toolchain *tools = toolchain();
    Recipe recipe = {.source = source};
    WORDS_ADD(&recipe.words, tools->cc, "-std=c17", "-D_GNU_SOURCE", "-O2");
    words_extend(&recipe.words, &tools->check_flags);
    WORDS_ADD(&recipe.preprocessor, "-I", kit_path("grader"), "-I", kit_path("common"));
    for (size_t i = 0; i < tools->mpi_includes.count; i++) /* for the lab's header */
        WORDS_ADD(&recipe.preprocessor, "-isystem", tools->mpi_includes.items[i]);
    Compilation compilation = compilation_start(&recipe);
    if (!compilation_finish(&compilation)) refuse_suite("compile", compilation.said);
    compilation_keep(&compilation);
    return compilation.object;
}

static bool calls_on_suite(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++)
        if (!objects->items[i].is_students && (words_hold(&objects->items[i].needed, "suite_input") ||
                                               words_hold(&objects->items[i].needed, "suite_attempt")))
            return true;
    return false;
}

static const char *compile_and_link(const Build *build, Findings *errors) {
    Objects objects = {0};
    if (!compile_sources(build, &objects, errors)) return NULL;
    if (build->student_files.count > 0 || build->suite || build->uses) objects_read_symbols(&objects);
    if (build->uses)
        *build->uses = (ProgramUses){objects_read_a_clock(&objects), objects_call_nccl(&objects)};
    if (build->student_files.count > 0) {
        if (!build->plain && !symbols_leave_checks_alone(&objects, errors)) return NULL;
        make_student_names_private(&objects, !build->plain);
    }

    const char *folder = scratch_folder("link"), *program = format_text("%s/program", folder);
    Command link = {0};
    WORDS_ADD(&link.environment, "LC_ALL=C", format_text("TMPDIR=%s", folder));
    WORDS_ADD(&link.words, toolchain()->cxx, "-o", program);
    for (size_t i = 0; i < objects.count; i++) WORDS_ADD(&link.words, objects.items[i].path);
    if (build->suite && calls_on_suite(&objects))
        WORDS_ADD(&link.words, compile_suite(build->suite), kit_library("suite-in-program", ".o"));
    const char *device_code = build->asked.relocatable ? link_device_code(build, &objects, errors) : NULL;
    if (build->asked.relocatable && !device_code) return NULL;
    WORDS_ADD(&link.words, device_code);
    words_extend(&link.words, &build->link_flags);
    words_extend(&link.words, &build->asked.link);
    add_libraries(&link.words, build);
    int status = 0;
    const char *log = process_capture(link, &status);
    if (status == 0) return program;
    diagnose_linker(with_public_names(log), build, errors);
    explain_linkage(&objects, build->warnings, errors);
    return NULL;
}

/* An error is the program's only if the same tools build one that is known to be right, with the kit's part
 * of it. */
const char *build_program(const Build *build, Findings *errors) {
    heed_advice(room_to_build());
    for (size_t i = 0; i < build->sources.count; i++) refuse_wide_text(build->sources.items[i]);
    for (size_t i = 0; i < build->student_files.count; i++) refuse_wide_text(build->student_files.items[i]);
    const char *program = compile_and_link(build, errors);
    if (program) return program;
    Build trial = {.backend = build->backend, .plain = build->plain};
    Findings troubles = {0};
    WORDS_ADD(&trial.sources, kit_path("grader/clinic/build/trial.cu"));
    for (size_t i = 0; i < build->sources.count; i++)
        if (strcmp(folder_of(build->sources.items[i]), kit_path("common")) == 0)
            WORDS_ADD(&trial.sources, build->sources.items[i]);
    if (!compile_and_link(&trial, &troubles))
        fail_machine("the compiler cannot work on this machine, which is not your program's fault:\n%s\n%s",
                     troubles.items[0].message, troubles.items[0].detail);
    return NULL;
}

void build_given_files(const Build *build) {
    Build given = *build;
    given.sources = (Words){0};
    for (size_t i = 0; i < build->sources.count; i++)
        if (!words_hold(&build->student_files, build->sources.items[i]))
            WORDS_ADD(&given.sources, build->sources.items[i]);
    compile_sources(&given, &(Objects){0}, &(Findings){0});
}

const char *build_suite(const char *source) {
    heed_advice(room_to_build());
    const Toolchain *tools = toolchain();

    const char *program = format_text("%s/suite", scratch_folder("suite"));
    Command link = {0};
    WORDS_ADD(&link.words, tools->cc, "-o", program, compile_suite(source), kit_library("suite", ".a"));
    words_extend(&link.words, &tools->check_flags);
    WORDS_ADD(&link.words, "-lm");
    int status = 0;
    const char *log = process_capture(link, &status);
    if (status != 0) refuse_suite("link", log);
    return program;
}
