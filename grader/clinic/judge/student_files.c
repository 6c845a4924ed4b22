#include "clinic/judge/student_files.h"

#include "base/text.h"
#include "clinic/build/build.h"
#include "clinic/build/outline.h"
#include "clinic/judge/manifest.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    Outline outline;
} SourceFile;

typedef LIST(SourceFile) SourceFiles;

typedef struct {
    const StudentFolder *folder;
    Words given;
    Symbols promised; /* what the lab's headers declare */
    SourceFiles taken;
    Words included, absent;
} Answer;

static const char *read_on_disk(const void *path, const char *name) {
    return read_file(format_text("%s/%s", (const char *)path, name), NULL);
}

static Words list_on_disk(const void *path, const char *folder) {
    return folder_names(format_text("%s/%s", (const char *)path, folder));
}

StudentFolder student_folder_on_disk(const char *path) {
    return (StudentFolder){read_on_disk, list_on_disk, path};
}

static const char *folder_part(const char *name) {
    return strchr(name, '/') ? format_text("%.*s", (int)(strrchr(name, '/') - name), name) : "";
}

/* `name` as seen from `folder`, without any . or .. in it. NULL if it leads out of the student's folder. */
static const char *resolved(const char *folder, const char *name) {
    if (*name == '/') return NULL;
    for (char *rest = format_text("%s", name), *part; (part = strsep(&rest, "/"));) {
        if (same_text(part, "..") && !*folder) return NULL;
        if (same_text(part, ".."))
            folder = folder_part(folder);
        else if (*part && !same_text(part, "."))
            folder = joined(folder, "/", part);
    }
    return folder;
}

static bool is_taken(const Answer *answer, const char *name) {
    for (size_t i = 0; i < answer->taken.count; i++)
        if (same_text(answer->taken.items[i].name, name)) return true;
    return false;
}

/* Returns whether the file is there. */
static bool take(Answer *answer, const char *name) {
    if (!name) return false;
    if (is_taken(answer, name) || words_hold(&answer->given, name)) return true;
    const char *text = answer->folder->read(answer->folder->subject, name);
    if (text) LIST_ADD(answer->taken, (SourceFile){name, outline_of(text)});
    return text != NULL;
}

/* As the compiler does, it looks beside the including file, and then at the top. */
static void take_included(Answer *answer, size_t first) {
    for (size_t i = first; i < answer->taken.count; i++) {
        const SourceFile file = answer->taken.items[i];
        for (size_t j = 0; j < file.outline.includes.count; j++) {
            const char *name = resolved(folder_part(file.name), file.outline.includes.items[j]);
            if (!take(answer, name)) name = resolved("", file.outline.includes.items[j]);
            WORDS_ADD(take(answer, name) ? &answer->included : &answer->absent, name);
        }
    }
}

static SourceFiles given_files_of(const char *lab_folder, const Words *named) {
    const WholeProgram *program = manifest_read(lab_folder).program;
    Words programs = {0};
    for (size_t i = 0; program && i < program->given.count; i++)
        WORDS_ADD(&programs, program->given.items[i].name);
    if (!program) WORDS_ADD(&programs, "driver.c", "suite.c", "bench.cu");
    const StudentFolder folder = student_folder_on_disk(lab_folder);
    Answer given = {.folder = &folder, .given = *named};
    /* A lab need not have all three, and a copy of it that is made for grading has no benchmark. */
    for (size_t i = 0; i < programs.count; i++)
        if (!take(&given, programs.items[i])) LIST_ADD(given.taken, (SourceFile){.name = programs.items[i]});
    for (size_t i = 0; program && i < program->reference.count; i++)
        LIST_ADD(given.taken, (SourceFile){.name = program->reference.items[i].name});
    take_included(&given, 0);
    return given.taken;
}

Words lab_given_names(const char *lab_folder, const Words *named) {
    SourceFiles given = given_files_of(lab_folder, named);
    Words names = {0};
    for (size_t i = 0; i < given.count; i++) WORDS_ADD(&names, given.items[i].name);
    return names;
}

static bool defines(const Answer *answer, const char *signature, bool unique_only) {
    for (size_t i = 0; i < answer->taken.count; i++) {
        const Symbols *defined = &answer->taken.items[i].outline.defined;
        for (size_t j = 0; j < defined->count; j++)
            if (same_text(defined->items[j].signature, signature) &&
                (defined->items[j].is_unique || !unique_only))
                return true;
    }
    return false;
}

static bool leaves_undefined(const Answer *answer, const Symbols *declared, const char *name) {
    for (size_t i = 0; i < declared->count; i++)
        if (same_text(declared->items[i].name, name) && !defines(answer, declared->items[i].signature, false))
            return true;
    return false;
}

/* A declaration that nothing uses needs no definition. An operator is used without its name. */
static bool lacks(const Answer *answer, const char *name) {
    bool is_undefined = false, is_used = same_text(name, "operator");
    for (size_t i = 0; i < answer->taken.count; i++) {
        is_undefined |= leaves_undefined(answer, &answer->taken.items[i].outline.declared, name);
        is_used |= words_hold(&answer->taken.items[i].outline.used, name);
    }
    return (is_undefined && is_used) || leaves_undefined(answer, &answer->promised, name);
}

/* A file that could never be linked with the answer is another program, or an old copy of this one. */
static bool is_needed(const Answer *answer, const Outline *outline) {
    bool supplies = false;
    for (size_t i = 0; i < outline->defined.count; i++) {
        const Symbol *symbol = &outline->defined.items[i];
        if (symbol->is_unique &&
            (same_text(symbol->name, "main") || defines(answer, symbol->signature, true)))
            return false;
        supplies |= symbol->is_shared && lacks(answer, symbol->name);
    }
    return supplies;
}

static size_t stem_length(const char *name) {
    return strchr(name_of(name), '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name);
}

static bool has_own_header(const Answer *answer, const char *source) {
    size_t length = stem_length(source);
    for (size_t i = 0; i < answer->taken.count; i++) {
        const char *name = answer->taken.items[i].name;
        if (!is_source_file(name) && stem_length(name) == length && strncmp(name, source, length) == 0)
            return true;
    }
    return false;
}

/* Of sum.cu and sum_old.cu, the one that is named like the header is meant, or else the shorter. */
static bool is_likelier(const Answer *answer, const char *name, const char *other) {
    if (has_own_header(answer, name) != has_own_header(answer, other)) return has_own_header(answer, name);
    return strlen(name) != strlen(other) ? strlen(name) < strlen(other) : strcmp(name, other) < 0;
}

/* Sources are looked for in the folders that the answer has files in. */
static const char *next_needed_source(const Answer *answer) {
    const StudentFolder *folder = answer->folder;
    const char *best = NULL;
    Words searched = {0};
    for (size_t i = 0; i < answer->taken.count; i++) {
        const char *place = folder_part(answer->taken.items[i].name);
        if (words_hold(&searched, place)) continue;
        WORDS_ADD(&searched, place);
        Words names = folder->list(folder->subject, place);
        for (size_t j = 0; j < names.count; j++) {
            const char *name = joined(place, "/", names.items[j]);
            if (!is_source_file(name) || names.items[j][0] == '.' || is_taken(answer, name) ||
                words_hold(&answer->given, name) || (best && !is_likelier(answer, name, best)))
                continue;
            const char *text = folder->read(folder->subject, name);
            Outline outline = outline_of(text ? text : "");
            if (is_needed(answer, &outline)) best = name;
        }
    }
    return best;
}

StudentFiles student_files_choose(const char *lab_folder, const Words *named, const StudentFolder *folder) {
    Answer answer = {.folder = folder};
    SourceFiles given = given_files_of(lab_folder, named);
    for (const SourceFile *file = given.items; file < given.items + given.count; file++) {
        WORDS_ADD(&answer.given, file->name);
        for (size_t i = 0; !is_source_file(file->name) && i < file->outline.declared.count; i++)
            LIST_ADD(answer.promised, file->outline.declared.items[i]);
    }
    for (size_t i = 0; i < named->count; i++)
        if (!take(&answer, named->items[i])) LIST_ADD(answer.taken, (SourceFile){.name = named->items[i]});
    take_included(&answer, 0);
    for (const char *name; (name = next_needed_source(&answer)) && take(&answer, name);)
        take_included(&answer, answer.taken.count - 1);

    StudentFiles files = {.absent = answer.absent};
    for (size_t i = 0; i < answer.taken.count; i++) {
        const char *name = answer.taken.items[i].name;
        WORDS_ADD(&files.all, name);
        if (is_source_file(name) && (i < named->count || !words_hold(&answer.included, name)))
            WORDS_ADD(&files.compiled, name);
    }
    return files;
}

static void make_absolute(Words *names, const char *folder) {
    for (size_t i = 0; i < names->count; i++) {
        const char *file = format_text("%s/%s", folder, names->items[i]);
        if (access(file, R_OK) != 0) fail("cannot read %s: %s", file, strerror(errno));
        names->items[i] = real_path(file);
    }
}

StudentFiles student_files_find(const char *lab_folder, const Words *named, const char *source) {
    if (source && !is_folder(source)) fail("--source takes a folder, and %s is not one", source);
    const char *path = source ? source : lab_folder;
    const StudentFolder folder = student_folder_on_disk(path);
    StudentFiles files = student_files_choose(lab_folder, named, &folder);
    make_absolute(&files.all, path);
    make_absolute(&files.compiled, path);
    return files;
}
