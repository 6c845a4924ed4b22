#include "clinic/build/cache.h"

#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

enum { KEPT_SECONDS = 7 * 24 * 3600 };

static const char *const compiler_variables[] = {"CPATH",      "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH",
                                                 "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

static const char *usual_folder(void) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!kit_is_installed()) return kit_path("build/cache");
    if (caches && *caches) return format_text("%s/kernel-clinic", caches);
    return home && *home ? format_text("%s/.cache/kernel-clinic", home) : scratch_folder("cache");
}

/* A home that is read-only costs time, not the run. */
static const char *cache_folder(void) {
    static const char *folder;
    if (folder) return folder;
    folder = getenv("CLINIC_CACHE");
    if (!folder || !*folder) folder = usual_folder();
    if (!make_folders(folder) || access(folder, W_OK) != 0) folder = scratch_folder("cache");
    return folder;
}

static char *command_key(const Recipe *recipe) {
    Hasher *hasher = hasher_begin();
    Words *words = &(Words){0};
    WORDS_ADD(words, toolchain()->cxx);
    words_extend(words, &recipe->words);
    words_extend(words, &recipe->preprocessor);
    for (size_t i = 0; i < words->count; i++) {
        hasher_add_text(hasher, words->items[i]);
        struct stat program; /* a compiler may be upgraded under its old name */
        if (stat(words->items[i], &program) != 0 || !S_ISREG(program.st_mode) || !(program.st_mode & S_IXUSR))
            continue;
        hasher_add_bytes(hasher, &program.st_size, sizeof program.st_size);
        hasher_add_bytes(hasher, &program.st_mtime, sizeof program.st_mtime);
    }
    for (size_t i = 0; i < COUNT_OF(compiler_variables); i++)
        hasher_add_text(hasher, getenv(compiler_variables[i]));
    hasher_add_file(hasher, recipe->source);
    return hasher_end(hasher);
}

/* The prerequisites in a make rule that a compiler wrote. */
static Words included_files(const char *rule) {
    Words files = {0};
    const char *from = strstr(rule, ": ");
    if (!from) return files;
    char *to = allocate(strlen(rule) + 1, 1), *word = to;
    for (from++;; from++) {
        bool escaped = (from[0] == '\\' && (from[1] == ' ' || from[1] == '#')) || starts_with(from, "$$");
        if (escaped) from++;
        if (escaped || (!strchr(" \t\n", *from) && !starts_with(from, "\\\n")))
            *to++ = *from;
        else if (to > word) {
            if (*word == '/') LIST_ADD(files, word); /* the others were made for the occasion */
            word = ++to;
        }
        if (!*from) return files;
    }
}

static void add_folder(Words *folders, const char *folder) {
    if (!words_hold(folders, folder) && is_folder(folder)) WORDS_ADD(folders, folder);
}

/* Where an #include may look: beside a file of the user's, and wherever the command or a variable says. */
static Words search_folders(const Recipe *recipe, const Words *files) {
    Words folders = {0};
    for (size_t i = 0; i < files->count; i++)
        if (!toolchain_owns(files->items[i])) add_folder(&folders, folder_of(files->items[i]));
    for (size_t i = 0; i < recipe->preprocessor.count; i++)
        add_folder(&folders, recipe->preprocessor.items[i]);
    for (size_t i = 0; i < COUNT_OF(compiler_variables); i++) {
        const char *list = getenv(compiler_variables[i]);
        for (char *rest = list ? format_text("%s", list) : NULL; rest;)
            add_folder(&folders, strsep(&rest, ":"));
    }
    add_folder(&folders, "/usr/local/include");
    return folders;
}

/* The rule does not say how a file was spelled, so every ending of its path is tried in every folder. */
static void hash_rivals(Hasher *hasher, const Recipe *recipe, const Words *files) {
    Words folders = search_folders(recipe, files);
    for (size_t i = 0; i < folders.count; i++) {
        int folder = open(folders.items[i], O_PATH | O_CLOEXEC);
        for (size_t j = 0; j < files->count; j++)
            for (const char *slash = files->items[j]; slash; slash = strchr(slash + 1, '/')) {
                if (faccessat(folder, slash + 1, F_OK, 0) != 0) continue;
                hasher_add_text(hasher, folders.items[i]);
                hasher_add_text(hasher, slash + 1);
            }
        close(folder);
    }
}

static char *object_path(const Compilation *compilation, const Words *files) {
    Hasher *hasher = hasher_begin();
    hasher_add_text(hasher, compilation->key);
    for (size_t i = 0; i < files->count; i++) hasher_add_file(hasher, files->items[i]);
    hash_rivals(hasher, &compilation->recipe, files);
    return format_text("%s/%s.o", cache_folder(), hasher_end(hasher));
}

static char *log_path(const char *object) {
    return format_text("%.*s.log", (int)(strlen(object) - strlen(".o")), object);
}

static char *rule_path(const char *key) { return format_text("%s/%s.d", cache_folder(), key); }

/* It covers the name too, so that one entry cannot stand in for another. */
static char *checksum(const char *entry, const char *bytes, size_t size) {
    Hasher *hasher = hasher_begin();
    hasher_add_text(hasher, name_of(entry));
    hasher_add_bytes(hasher, bytes, size);
    return hasher_end(hasher);
}

/* An entry's contents, or NULL if it is absent or damaged. */
static char *fetch(const char *entry, size_t *size) {
    char *bytes = read_file(entry, size);
    if (!bytes || *size < HASH_LETTERS) return NULL;
    *size -= HASH_LETTERS;
    if (memcmp(bytes + *size, checksum(entry, bytes, *size), HASH_LETTERS) != 0) return NULL;
    bytes[*size] = '\0';
    utime(entry, NULL); /* in use, so not old */
    return bytes;
}

static bool take_from_cache(Compilation *compilation) {
    size_t size = 0;
    const char *rule = fetch(rule_path(compilation->key), &size);
    if (!rule) return false;
    Words files = included_files(rule);
    const char *object = object_path(compilation, &files);
    compilation->said = fetch(log_path(object), &size);
    char *bytes = compilation->said ? fetch(object, &size) : NULL;
    if (!bytes) return false;
    write_file(compilation->object, bytes, size);
    free(bytes);
    return true;
}

Compilation compilation_start(const Recipe *recipe) {
    Compilation compilation = {
        .recipe = *recipe, .key = command_key(recipe), .folder = scratch_folder("compile")};
    compilation.object = format_text("%s/" OBJECT_FILE, compilation.folder);
    if (take_from_cache(&compilation)) return compilation;
    Command command = compiler_command(recipe, compilation.folder);
    command.log = compilation.log = log_open();
    clock_gettime(CLOCK_REALTIME, &compilation.started);
    compilation.compiler = process_start(&command);
    return compilation;
}

bool compilation_finish(Compilation *compilation) {
    if (!compilation->compiler) return true;
    int status = process_wait(compilation->compiler);
    compilation->said = log_close(compilation->log);
    if (status > 128)
        compilation->said = format_text("%s\ndied due to signal %d", compilation->said, status - 128);
    return status == 0;
}

/* These depend on files that the rule does not list. */
static bool reads_unlisted_files(const Words *files) {
    bool found = false;
    for (size_t i = 0; i < files->count && !found; i++) {
        char *text = toolchain_owns(files->items[i]) ? NULL : read_file(files->items[i], NULL);
        found = text && (strstr(text, "__has_include") || strstr(text, ".incbin"));
        free(text);
    }
    return found;
}

/* A file saved while the compiler ran may not be the text that it compiled. */
static bool unchanged_since(const Words *files, struct timespec then) {
    for (size_t i = 0; i < files->count; i++) {
        struct stat file;
        if (stat(files->items[i], &file) != 0) return false;
        if (file.st_ctim.tv_sec != then.tv_sec ? file.st_ctim.tv_sec > then.tv_sec
                                               : file.st_ctim.tv_nsec > then.tv_nsec)
            return false;
    }
    return files->count > 0;
}

/* A full disk only loses the entry. */
static void store(const char *bytes, size_t size, const char *to) {
    char *entry = allocate(size + HASH_LETTERS, 1);
    memcpy(mempcpy(entry, bytes, size), checksum(to, bytes, size), HASH_LETTERS);
    if (try_replace_file(to, entry, size + HASH_LETTERS, MAY_BE_LOST)) chmod(to, 0644);
    free(entry);
}

/* Every edit adds an object, and homes have quotas. */
static void forget_old_entries(void) {
    static bool done;
    Words entries = done ? (Words){0} : folder_entries(cache_folder());
    done = true;
    struct stat entry;
    for (size_t i = 0; i < entries.count; i++)
        if (stat(entries.items[i], &entry) == 0 && time(NULL) - entry.st_mtime > KEPT_SECONDS &&
            pattern_find("/[0-9a-f]{32}\\.(o|d|log)$", entries.items[i], NULL))
            unlink(entries.items[i]);
}

void compilation_keep(const Compilation *compilation) {
    if (!compilation->compiler) return;
    const char *rule_file = format_text("%s/" RULE_FILE, compilation->folder),
               *rule = read_file(rule_file, NULL);
    Words files = included_files(rule ? rule : "");
    const char *object = object_path(compilation, &files);
    if (!unchanged_since(&files, compilation->started) || reads_unlisted_files(&files)) return;
    size_t size = 0;
    char *bytes = read_file(compilation->object, &size);
    if (!bytes || !rule) return;
    store(compilation->said, strlen(compilation->said), log_path(object));
    store(bytes, size, object);
    store(rule, strlen(rule), rule_path(compilation->key));
    free(bytes);
    forget_old_entries();
}
