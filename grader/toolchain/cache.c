#include "toolchain/cache.h"

#include "base/text.h"
#include "system/files.h"
#include "system/paths.h"
#include "system/pattern.h"
#include "system/scratch.h"
#include "toolchain/toolchain.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include <xxhash.h>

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

static XXH3_state_t *hash_begin(void) {
    XXH3_state_t *state = XXH3_createState();
    if (!state) out_of_memory();
    XXH3_128bits_reset(state);
    return state;
}

static void hash_bytes(XXH3_state_t *state, const void *bytes, size_t size) {
    XXH3_128bits_update(state, &size, sizeof size);
    XXH3_128bits_update(state, bytes, size);
}

static void hash_text(XXH3_state_t *state, const char *text) {
    hash_bytes(state, text, text ? strlen(text) + 1 : 0);
}

static void hash_file(XXH3_state_t *state, const char *path) {
    size_t size = 0;
    char *bytes = read_file(path, &size);
    hash_text(state, bytes ? path : NULL);
    hash_bytes(state, bytes, size);
    free(bytes);
}

static char *hash_end(XXH3_state_t *state) {
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    return format_text("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static char *command_key(const Words *words, const char *source) {
    XXH3_state_t *state = hash_begin();
    for (size_t i = 0; i < words->count; i++) {
        hash_text(state, words->items[i]);
        struct stat program; /* a compiler may be upgraded under its old name */
        if (stat(words->items[i], &program) != 0 || !S_ISREG(program.st_mode) || !(program.st_mode & S_IXUSR))
            continue;
        hash_bytes(state, &program.st_size, sizeof program.st_size);
        hash_bytes(state, &program.st_mtime, sizeof program.st_mtime);
    }
    for (size_t i = 0; i < COUNT_OF(compiler_variables); i++) hash_text(state, getenv(compiler_variables[i]));
    hash_file(state, source);
    return hash_end(state);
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
            LIST_ADD(files, word);
            word = ++to;
        }
        if (!*from) return files;
    }
}

static char *object_path(const char *key, const Words *files) {
    XXH3_state_t *state = hash_begin();
    hash_text(state, key);
    for (size_t i = 0; i < files->count; i++) hash_file(state, files->items[i]);
    return format_text("%s/%s.o", cache_folder(), hash_end(state));
}

static char *rule_path(const char *key) { return format_text("%s/%s.d", cache_folder(), key); }

Compilation compilation_start(const Words *words, const char *source) {
    Compilation compilation = {.source = source, .key = command_key(words, source)};
    const char *rule = read_file(rule_path(compilation.key), NULL);
    if (rule) {
        Words files = included_files(rule);
        compilation.object = object_path(compilation.key, &files);
        utime(compilation.object, NULL); /* in use, so not old */
        utime(rule_path(compilation.key), NULL);
        if (is_file(compilation.object)) return compilation;
    }
    compilation.folder = scratch_folder("compile");
    compilation.object = format_text("%s/object.o", compilation.folder);
    Command command = {.output = format_text("%s/log", compilation.folder)};
    words_extend(&command.words, words);
    WORDS_ADD(&command.words, "-MD", "-MF", format_text("%s/rule.d", compilation.folder), "-MT", "object",
              "-c", source, "-o", compilation.object);
    WORDS_ADD(&command.environment, "LC_ALL=C", format_text("TMPDIR=%s", compilation.folder));
    clock_gettime(CLOCK_REALTIME, &compilation.started);
    compilation.compiler = process_start(&command);
    return compilation;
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
static void store(const char *from, const char *to) {
    size_t size = 0;
    char *bytes = read_file(from, &size), *partial = format_text("%s.XXXXXX", to);
    int file = bytes ? mkstemp(partial) : -1;
    if (file >= 0) {
        bool whole = write(file, bytes, size) == (ssize_t)size && fchmod(file, 0644) == 0;
        if (close(file) != 0 || !whole || rename(partial, to) != 0) unlink(partial);
    }
    free(partial);
    free(bytes);
}

/* Every edit adds an object, and homes have quotas. */
static void forget_old_entries(void) {
    static bool done;
    Words entries = done ? (Words){0} : folder_entries(cache_folder());
    done = true;
    struct stat entry;
    for (size_t i = 0; i < entries.count; i++)
        if (stat(entries.items[i], &entry) == 0 && time(NULL) - entry.st_mtime > KEPT_SECONDS &&
            pattern_find("/[0-9a-f]{32}\\.[od]$", entries.items[i], NULL))
            unlink(entries.items[i]);
}

bool compilation_finish(Compilation *compilation) {
    if (!compilation->compiler) return true;
    if (process_wait(compilation->compiler) != 0) {
        const char *log = read_file(format_text("%s/log", compilation->folder), NULL);
        compilation->log = log ? log : "";
        return false;
    }
    const char *rule_file = format_text("%s/rule.d", compilation->folder), *rule = read_file(rule_file, NULL);
    Words files = included_files(rule ? rule : "");
    const char *object = object_path(compilation->key, &files);
    if (unchanged_since(&files, compilation->started)) {
        store(compilation->object, object);
        store(rule_file, rule_path(compilation->key));
        forget_old_entries();
    }
    return true;
}
