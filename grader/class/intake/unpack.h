/* Lists a download, whether a folder or an archive, with the archives inside it opened as if they were
 * folders. Nothing is written to disk, and only the files that matter are kept in memory. */
#ifndef CLINIC_CLASS_INTAKE_UNPACK_H
#define CLINIC_CLASS_INTAKE_UNPACK_H

#include "base/memory.h"

#include <stdbool.h>
#include <time.h>

/* Of one student's archive, with those inside it. */
enum { LARGEST_ARCHIVE = 256 << 20, LARGEST_UNPACKED = 1 << 30, MOST_MEMBERS = 50000, DEEPEST_ARCHIVE = 4 };

typedef struct {
    const char *path;
    const char *bytes; /* NULL for a file that does not matter */
    size_t size;
    const char *refusal; /* why this file or archive is not read: "holds a link" */
    bool is_folder;
    time_t modified; /* of the outermost archive that the student made, if it is in one */
} Item;

typedef LIST(Item) Items;

/* The most bytes to keep of a file with this name, or 0 if it does not matter. */
typedef size_t (*Wanted)(const char *name, const void *subject);

/* `skipped` is a folder to pass over, or NULL. A download that is itself broken ends the process. */
Items unpack_download(const char *path, const char *skipped, Wanted wanted, const void *subject);

/* The length of an ending such as ".tar.gz", or 0. */
size_t archive_ending(const char *name);

#endif
