/* Says whose code a source file is. Paths are compared in one normal form, and each answer is kept. */
#include "base/memory.h"
#include "rank/host/probe.h"
#include "rank/host/site.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *spelling, *path;
    Owner owner;
} KnownFile;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(KnownFile) known;

/* For a file that is not there to be resolved: drops "." and ".." by their spelling alone. */
static char *without_dots(const char *file) {
    char *parts = format_text("%s", file), *path = allocate(strlen(file) + 2, 1), *end = path, *rest = NULL;
    for (char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        char *slash = strrchr(path, '/');
        if (strcmp(part, "..") == 0 && slash) {
            end = slash;
            *end = '\0';
        } else if (strcmp(part, ".") != 0) {
            if (end > path || file[0] == '/') *end++ = '/';
            end = stpcpy(end, part);
        }
    }
    free(parts);
    return path;
}

static char *normal_path(const char *file) {
    char *path = realpath(file, NULL);
    return path ? path : without_dots(file);
}

static bool is_within(const char *path, const char *folder) {
    char *normal = normal_path(folder);
    size_t length = strlen(normal);
    bool within =
        strncmp(path, normal, length) == 0 && (length == 1 || path[length] == '/' || path[length] == '\0');
    free(normal);
    return within;
}

static bool is_listed(const char *path, const Words *list) {
    for (size_t i = 0; i < list->count; i++)
        if (is_within(path, list->items[i])) return true;
    return false;
}

static Owner owner_of(const char *path) {

    bool generated = strstr(path, ".cudafe1.") || strstr(path, "/tmpxft_") || strstr(path, "<built-in>");
    bool system = is_within(path, "/usr/include") || is_within(path, "/usr/lib");
    if (words_hold(&probe_settings()->student_files, path)) return OWNER_STUDENT;
    if (generated || system || is_listed(path, &probe_settings()->system_folders)) return OWNER_SYSTEM;
    return is_listed(path, &probe_settings()->student_folders) ? OWNER_STUDENT : OWNER_PROGRAM;
}

static KnownFile look_up(const char *file) {
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < known.count && strcmp(known.items[i].spelling, file) != 0) i++;
    if (i == known.count) {
        const char *path = normal_path(file);
        LIST_ADD(known, (KnownFile){format_text("%s", file), path, owner_of(path)});
    }
    KnownFile found = known.items[i];
    pthread_mutex_unlock(&lock);
    return found;
}

Owner file_owner(const char *file) { return file ? look_up(file).owner : OWNER_SYSTEM; }

const char *file_path(const char *file) { return look_up(file).path; }
