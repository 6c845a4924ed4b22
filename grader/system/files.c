#include "system/files.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20, OPEN_FOLDERS = 16 };

static char *scratch_root;
static pid_t scratch_owner; /* a forked child must not remove its parent's folder */

static void (*machine_advisor)(void);

static void complain(const char *format, va_list arguments) {
    fflush(stdout);
    fputs("clinic: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void fail_machine(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    void (*advise)(void) = machine_advisor;
    machine_advisor = NULL; /* it may meet the same trouble */
    if (advise) advise();
    exit(EXIT_TROUBLE);
}

void on_machine_trouble(void (*advise)(void)) { machine_advisor = advise; }

char *read_file(const char *path, size_t *size) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE) return NULL;
    FILE *file = fopen(path, "rbe");
    if (!file) return NULL;
    char *bytes = allocate((size_t)status.st_size + 1, 1);
    size_t count = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    if (size) *size = count;
    return bytes;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wbe");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
}

void replace_file(const char *path, const void *bytes, size_t size) {
    const char *draft = format_text("%s.%d.new", path, (int)getpid());
    struct stat old;
    write_file(draft, bytes, size);
    if (stat(path, &old) == 0) chmod(draft, old.st_mode & ACCESSPERMS);
    if (rename(draft, path) != 0) fail("cannot write %s: %s", path, strerror(errno));
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folders(const char *path) {
    char *partial = format_text("%s/", path);
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    return is_folder(path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path) { nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }

Words folder_entries(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) fail("cannot read the folder %s", folder);
    Words paths = {0};
    for (int i = 0; i < count; i++)
        if (entries[i]->d_name[0] != '.') WORDS_ADD(&paths, format_text("%s/%s", folder, entries[i]->d_name));
    return paths;
}

char *real_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : format_text("%s", path);
}

char *folder_of(const char *path) {
    char *copy = format_text("%s", path);
    char *folder = format_text("%s", dirname(copy));
    free(copy);
    return folder;
}

const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return starts_with(path, folder) && path[length] == '/' ? path + length + 1 : NULL;
}

bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && strcmp(text + length - end_length, end) == 0;
}

bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

char *next_line(char **text) {
    if (!*text || !**text) return NULL;
    char *line = strsep(text, "\n");
    if (ends_with(line, "\r")) line[strlen(line) - 1] = '\0';
    return line;
}

char *kit_path(const char *relative) {
    static const char *root;
    if (!root) root = dirname(dirname(dirname(real_path("/proc/self/exe"))));
    if (relative[0] == '/') return format_text("%s", relative);
    return format_text("%s%s%s", root, *relative ? "/" : "", relative);
}

void scratch_remove(void) {
    if (scratch_owner == getpid()) remove_tree(scratch_root);
}

char *scratch_folder(const char *purpose) {
    static int made;
    if (scratch_owner != getpid()) {
        const char *parent = getenv("TMPDIR");
        if (!parent || !*parent) parent = "/tmp";
        char *pattern = format_text("%s/clinic-XXXXXX", parent);
        if (!mkdtemp(pattern)) fail("cannot make a folder in %s: %s", parent, strerror(errno));
        scratch_root = real_path(pattern);
        scratch_owner = getpid();
        free(pattern);
        atexit(scratch_remove);
    }
    char *path = format_text("%s/%s-%d", scratch_root, purpose, made++);
    if (mkdir(path, 0700) != 0) fail("cannot make %s: %s", path, strerror(errno));
    return path;
}
