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

typedef struct {
    size_t limit;     /* the most bytes to keep, or 0 if the file does not matter */
    bool is_optional; /* it may matter, but is no reason to refuse anything: past a limit it is left out */
} Want;

typedef Want (*Wanted)(const char *path, const void *subject);

/* `skipped` is a folder to pass over, or NULL. A download that is itself broken ends the process. */
Items unpack_download(const char *path, const char *skipped, Wanted wanted, const void *subject);
/* The same for what one student sent: a folder, an archive or a bare file. */
Items unpack_upload(const char *path, Wanted wanted, const void *subject);

/* The length of an ending such as ".tar.gz", or 0. */
size_t archive_ending(const char *name);

#endif
