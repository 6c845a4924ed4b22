#include "clinic/build/symbols.h"

#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"

#include <ctype.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>

#define PRIVATE "student.own."

static char *run_binutil(Command command) {
    int status = 0;
    WORDS_ADD(&command.environment, "LC_ALL=C");
    char *said = process_capture(command, &status);
    if (status == 0) return said;
    heed_advice(room_complaint(said));
    fail_machine("%s failed:\n%s", command.words.items[0], said);
}

/* A line of nm's is NAME LETTER, and perhaps more. A small letter is a local symbol's, with these exceptions.
 */
static void add_symbol(Object *object, char *line) {
    const char *name = strsep(&line, " ");
    if (!line || starts_with(name, "_Z")) return;
    if (strchr("Uvw", *line))
        LIST_ADD(object->needed, name);
    else if (isupper((unsigned char)*line) || strchr("cui", *line))
        LIST_ADD(object->offered, name);
    else
        LIST_ADD(object->local, name);
}

void objects_read_symbols(Objects *objects) {
    Command nm = {.folder = folder_of(folder_of(objects->items[0].path))};
    /* With a target named, nm does not load the plug-ins of other compilers, which is most of its time. */
    WORDS_ADD(&nm.words, toolchain_binutil("nm"), "--target=elf64-little", "--portability",
              "--print-file-name", "--no-sort");
    size_t first = nm.words.count;
    for (size_t i = 0; i < objects->count; i++)
        WORDS_ADD(&nm.words, path_within(objects->items[i].path, nm.folder));
    char *rest = run_binutil(nm);
    for (char *line; (line = next_line(&rest));) {
        const char *file = strsep(&line, ":");
        for (size_t i = 0; line && *line && i < objects->count; i++)
            if (same_text(file, nm.words.items[first + i])) add_symbol(&objects->items[i], line + 1);
    }
}

bool student_offers(const Objects *objects, const char *symbol) {
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].is_students && words_hold(&objects->items[i].offered, symbol)) return true;
    return false;
}

Place symbol_place(const Object *object, const char *symbol) {
    Command nm = {0};
    Match match;
    WORDS_ADD(&nm.words, toolchain_binutil("nm"), "--portability", "--line-numbers", object->path);
    char *rest = run_binutil(nm);
    for (const char *line; (line = next_line(&rest));)
        if (starts_with(line, format_text("%s ", symbol)) && pattern_find("\t(.+):([0-9]+)$", line, &match))
            return (Place){real_path(match.group[1]), match_number(&match, 2), 0};
    return (Place){.file = object->source};
}

const char *defined_function(const Object *object, const char *name, Place *place) {
    Command nm = {0};
    Match match;
    WORDS_ADD(&nm.words, toolchain_binutil("nm"), "--demangle", "--defined-only", "--extern-only",
              "--line-numbers", object->path);
    if (!pattern_find(format_text("^[0-9a-f]+ T (%s(\\([^\t]*)?)(\t(.+):([0-9]+))?$", name),
                      with_public_names(run_binutil(nm)), &match))
        return NULL;
    *place = match.group[4][0] ? (Place){real_path(match.group[4]), match_number(&match, 5), 0}
                               : (Place){.file = object->source};
    return format_text("%s", match.group[1]);
}

/* The maths library brings the C library with it. */
static bool is_library_name(const char *symbol) {
    return pattern_find("^(_|P?MPIX?_|cuda[A-Z]|clinic_|omp_|GOMP_|json_|suite_|bench_)", symbol, NULL) ||
           dlsym(dlopen(LIBM_SO, RTLD_LAZY), symbol);
}

/* The given files need it, or the C library does as with main, and have nowhere else to get it. */
static bool lab_asks_for(const Objects *objects, const char *symbol) {
    bool needed = same_text(symbol, "main");
    for (const Object *object = objects->items; object < objects->items + objects->count; object++) {
        if (object->is_students) continue;
        if (words_hold(&object->offered, symbol)) return false;
        needed |= words_hold(&object->needed, symbol);
    }
    return needed && !is_library_name(symbol);
}

static void add_renamings(Words *words, const Objects *objects, const Words *symbols, bool checked) {
    for (size_t i = 0; i < symbols->count; i++) {
        const char *symbol = symbols->items[i];
        if (student_offers(objects, symbol)) {
            if (!lab_asks_for(objects, symbol))
                WORDS_ADD(words, format_text("--redefine-sym=%s=" PRIVATE "%s", symbol, symbol));
        } else if (checked && (same_text(symbol, "dlsym") || same_text(symbol, "dlvsym"))) {
            WORDS_ADD(words, format_text("--redefine-sym=%s=clinic_%s", symbol, symbol));
        }
    }
}

void make_student_names_private(const Objects *objects, bool checked) {
    for (const Object *object = objects->items; object < objects->items + objects->count; object++) {
        if (!object->is_students) continue;
        Command objcopy = {0};
        WORDS_ADD(&objcopy.words, toolchain_binutil("objcopy"), object->path);
        size_t bare = objcopy.words.count;
        add_renamings(&objcopy.words, objects, &object->offered, checked);
        add_renamings(&objcopy.words, objects, &object->needed, checked);
        if (objcopy.words.count > bare) run_binutil(objcopy);
    }
}

char *with_public_names(const char *log) {
    char *text = format_text("%s", log);
    for (char *at = text; (at = strstr(at, PRIVATE));)
        memmove(at, at + strlen(PRIVATE), strlen(at + strlen(PRIVATE)) + 1);
    return text;
}

bool objects_call_nccl(const Objects *objects) {
    for (const Object *object = objects->items; object < objects->items + objects->count; object++)
        for (size_t i = 0; i < object->needed.count; i++)
            if (starts_with(object->needed.items[i], "ncclCommInit")) return true;
    return false;
}

/* std::chrono's name is in C++, and so is not among an object's `needed`. */
bool objects_read_a_clock(const Objects *objects) {
    static const char clocks[] =
        "MPI_Wtime omp_get_wtime clock clock_gettime gettimeofday timespec_get cudaEventElapsedTime",
                      chrono[] = "_clock3nowEv";
    bool found = false;
    for (const Object *object = objects->items; object < objects->items + objects->count && !found;
         object++) {
        size_t size = 0;
        char *bytes = read_file(object->path, &size);
        found = bytes && memmem(bytes, size, chrono, strlen(chrono));
        free(bytes);
        for (size_t i = 0; i < object->needed.count; i++) found |= has_word(clocks, object->needed.items[i]);
    }
    return found;
}
