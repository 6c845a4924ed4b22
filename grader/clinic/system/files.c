#include "clinic/system/files.h"

#include "base/memory.h"
#include "base/text.h"
#include "clinic/system/trouble.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 << 20, OPEN_FOLDERS = 16 };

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

bool try_replace_file(const char *path, const void *bytes, size_t size, Durability durability) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char *draft = format_text("%.*s.%s.%d.new", (int)(name - path), path, name, (int)getpid());
    FILE *file = fopen(draft, "wbe");
    struct stat old;
    if (file && stat(path, &old) == 0) fchmod(fileno(file), old.st_mode & ACCESSPERMS);
    bool is_whole = file && fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                    (durability == MAY_BE_LOST || fsync(fileno(file)) == 0);
    if (file) is_whole &= fclose(file) == 0;
    bool replaced = is_whole && rename(draft, path) == 0;
    int cause = errno;
    if (!replaced) unlink(draft);
    free(draft);
    errno = cause;
    return replaced;
}

void replace_file(const char *path, const void *bytes, size_t size) {
    if (!try_replace_file(path, bytes, size, OUTLASTS_A_CRASH))
        fail("cannot write %s: %s", path, strerror(errno));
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

void copy_tree(const char *from, const char *to) {
    size_t size = 0;
    char *bytes = read_file(from, &size);
    if (bytes) write_file(to, bytes, size);
    free(bytes);
    if (!is_folder(from)) return;
    if (!make_folders(to)) fail("cannot make %s: %s", to, strerror(errno));
    Words names = folder_names(from);
    for (size_t i = 0; i < names.count; i++)
        copy_tree(format_text("%s/%s", from, names.items[i]), format_text("%s/%s", to, names.items[i]));
}

Words folder_names(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) fail("cannot read the folder %s: %s", folder, strerror(errno));
    Words names = {0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) WORDS_ADD(&names, format_text("%s", name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

Words folder_entries(const char *folder) {
    Words names = folder_names(folder), paths = {0};
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.') WORDS_ADD(&paths, format_text("%s/%s", folder, names.items[i]));
    return paths;
}

Words file_lines(const char *path) {
    size_t size = 0;
    const char *text = read_file(path, &size);
    if (!text) fail("cannot read %s", path);
    if (strlen(text) != size) fail("%s holds NUL bytes. Save it as UTF-8 text", path);
    return text_lines(text);
}

char *file_line(const char *path, int number) {
    char *text = path && number > 0 ? read_file(path, NULL) : NULL;
    if (!text) return NULL;
    char *rest = (char *)after_byte_order_mark(text), *line = next_line(&rest);
    while (line && --number > 0) line = next_line(&rest);
    char *copy = line ? format_text("%s", line) : NULL;
    free(text);
    return copy;
}

/* Returns `bytes` itself unless they are UTF-16 with a byte-order mark. */
static char *from_utf16(char *bytes, size_t *size) {
    if (!starts_with(bytes, "\xFF\xFE") && !starts_with(bytes, "\xFE\xFF")) return bytes;
    size_t left = *size, room = 2 * *size;
    char *text = allocate(room + 1, 1), *in = bytes, *out = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool is_text =
        iconv(converter, &in, &left, &out, &room) != (size_t)-1 && strlen(text) == (size_t)(out - text);
    iconv_close(converter);
    free(is_text ? bytes : text);
    if (is_text) *size = strlen(text);
    return is_text ? text : bytes;
}

char *read_plain_file(const char *path, size_t *size) {
    size_t length = 0, kept = 0;
    char *bytes = read_file(path, &length);
    if (!bytes) return NULL;
    bytes = from_utf16(bytes, &length);
    bool is_text = true;
    for (size_t i = 0; i < length && is_text; i++)
        is_text = (unsigned char)bytes[i] >= ' ' || isspace((unsigned char)bytes[i]);
    for (size_t i = (size_t)(after_byte_order_mark(bytes) - bytes); is_text && i <= length; i++)
        if (bytes[i] != '\r' || bytes[i + 1] != '\n') bytes[kept++] = bytes[i];
    if (size) *size = is_text ? kept - 1 : length;
    return bytes;
}
