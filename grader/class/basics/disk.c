#include "class/basics/disk.h"

#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void move_into_place(const char *from, const char *to) {
    if (rename(from, to) != 0) fail("cannot write %s: %s", to, strerror(errno));
}

static void make_folder_for(const char *path) {
    char *folder = folder_of(path);
    if (!make_folders(folder)) fail("cannot make the folder %s: %s", folder, strerror(errno));
    free(folder);
}

void save_bytes(const char *path, const char *bytes, size_t size) {
    make_folder_for(path);
    replace_file(path, bytes, size);
}

void save_text(const char *path, const char *text) { save_bytes(path, text, strlen(text)); }

void save_json(const char *path, const json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(1));
    if (!text) fail("cannot write %s: a name in it is not UTF-8", path);
    save_text(path, text);
    free(text);
}

void save_folder(const char *path, const Parcel *files) {
    if (is_folder(path)) return;
    /* One writer at a time has a path, by a lock, so a draft that a killed run left is simply made again. */
    const char *draft = format_text("%s/.%s.new", folder_of(path), name_of(path));
    remove_tree(draft);
    for (const ParcelFile *file = files->items; file < files->items + files->count; file++)
        save_bytes(format_text("%s/%s", draft, file->name), file->bytes, file->size);
    move_into_place(draft, path);
}

/* Some clusters' file systems have no locks. There work may be done twice, to the same result. */
int take_lock(const char *path, bool wait) {
    make_folders(folder_of(path));
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) fail("cannot write %s: %s", path, strerror(errno));
    while (flock(lock, LOCK_EX | (wait ? 0 : LOCK_NB)) != 0) {
        if (errno == EWOULDBLOCK) {
            close(lock);
            return -1;
        }
        if (errno != EINTR) break;
        process_heed_interrupt();
    }
    return lock;
}
