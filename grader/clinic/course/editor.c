/* The commands are clang's and not the ones that build the labs, since clangd cannot read nvcc's. */
#include "clinic/course/editor.h"

#include "base/text.h"
#include "clinic/build/build.h"
#include "clinic/build/toolchain.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of gcc's own headers, clang lacks these and cannot read some of the others. */
static const char *const borrowed_headers[] = {"omp.h", "sanitizer"};

typedef struct {
    const char *folder;
    Words c, cuda; /* each language's compiler and flags */
    json_t *entries;
} Database;

static bool holds(const char *folder, const char *name) {
    return access(format_text("%s/%s", folder, name), F_OK) == 0;
}

static void borrow_headers(const char *gcc_includes, const char *links) {
    for (size_t i = 0; i < COUNT_OF(borrowed_headers); i++) {
        const char *link = format_text("%s/%s", links, borrowed_headers[i]);
        unlink(link);
        if (symlink(format_text("%s/%s", gcc_includes, borrowed_headers[i]), link) != 0 && errno != EEXIST)
            fail("cannot make %s: %s", link, strerror(errno));
    }
}

/* Left to itself, clang may look for the C++ library of a gcc that is only half installed. */
static void add_library_folders(Database *database, Words *shared, const char *links) {
    const Toolchain *tools = toolchain();
    if (!words_hold(&tools->compiler_includes, tools->cuda_include))
        WORDS_ADD(shared, "-isystem", tools->cuda_include);
    for (size_t i = 0; i < tools->mpi_includes.count; i++)
        if (!words_hold(&tools->compiler_includes, tools->mpi_includes.items[i]))
            WORDS_ADD(shared, "-isystem", tools->mpi_includes.items[i]);
    for (size_t i = 0; i < tools->compiler_includes.count; i++) {
        const char *folder = tools->compiler_includes.items[i];
        if (strstr(folder, "/c++"))
            WORDS_ADD(&database->cuda, "-stdlib++-isystem", folder);
        else if (holds(folder, borrowed_headers[0]))
            borrow_headers(folder, links);
        else
            WORDS_ADD(shared, "-idirafter", folder);
    }
    /* gcc's omp.h gives this attribute an argument that clang refuses. */
    WORDS_ADD(shared, "-idirafter", links, "-D__malloc__(...)=__malloc__");
}

static Database database_begin(const char *folder) {
    Database database = {.folder = folder, .entries = json_array()};
    const char *links = format_text("%s/build/gcc-headers", folder),
               *own = kit_path("grader/clinic/course/clangd");
    if (!make_folders(links)) fail("cannot make the folder %s", links);
    WORDS_ADD(&database.c, "clang", "-std=gnu17", "-D_GNU_SOURCE", "-I", kit_path("grader"));
    WORDS_ADD(&database.cuda, "clang++", "-xcuda", "-std=gnu++17", "--cuda-host-only",
              "--cuda-gpu-arch=sm_80", "-nocudainc", "-nocudalib", "-Wno-unknown-cuda-version", "-Xclang",
              "-fcuda-allow-variadic-functions", "-include", format_text("%s/cuda_prelude.h", own),
              "-isystem", format_text("%s/cccl", toolchain()->cuda_include));
    Words shared = {0};
    WORDS_ADD(&shared, "-DMPICH_SKIP_MPICXX", "-I", format_text("%s/common", folder));
    add_library_folders(&database, &shared, links);
    WORDS_ADD(&shared, "-idirafter", own);
    words_extend(&database.c, &shared);
    words_extend(&database.cuda, &shared);
    return database;
}

/* clangd gives any other file, such as a header or a new one, the command of its nearest neighbour. */
static void add_sources(Database *database, const char *folder, const char *lab) {
    if (!is_folder(folder)) return;
    Words paths = folder_entries(folder);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!is_source_file(path) && !ends_with(path, ".cuh")) continue;
        Words words = {0};
        words_extend(&words, ends_with(path, ".c") ? &database->c : &database->cuda);
        WORDS_ADD(&words, "-I", lab, "-c", path);
        json_t *arguments = json_array();
        for (size_t j = 0; j < words.count; j++)
            json_array_append_new(arguments, json_string(words.items[j]));
        json_array_append_new(database->entries, json_pack("{ss ss so}", "directory", database->folder,
                                                           "file", path, "arguments", arguments));
    }
}

void write_compile_commands(const char *folder) {
    Database database = database_begin(real_path(folder));
    Words labs = folder_entries(format_text("%s/labs", database.folder));
    for (size_t i = 0; i < labs.count; i++) {
        const char *lab = labs.items[i],
                   *solution = format_text("%s/solutions/%s", database.folder, name_of(lab));
        add_sources(&database, lab, lab);
        add_sources(&database, solution, lab);
        add_sources(&database, format_text("%s/tuned", solution), lab);
    }
    char *text = json_dumps(database.entries, JSON_INDENT(1));
    replace_file(format_text("%s/build/compile_commands.json", database.folder), text, strlen(text));
    free(text);
}
