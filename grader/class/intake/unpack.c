#include "class/intake/unpack.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, LONGEST_PATH = 1024, MOST_KEPT = 32 << 20, MOST_OTHERS = 20 };
enum { MOST_OPTIONAL_BYTES = 8 << 20, MOST_OPTIONAL_FILES = 1000 };

typedef struct {
    Items items;
    Wanted wanted;
    const void *subject;
    const char *skipped;
    /* Of the student's archive that is open. */
    int64_t unpacked, kept;
    int members, others, optional_files;
} Unpacking;

static const char *list_archive(Unpacking *unpacking, struct archive *archive, const Item *holder, int depth);

size_t archive_ending(const char *name) {
    static const char *const endings[] = {".zip",  ".tar",    ".tar.gz", ".tgz",     ".tar.bz2",
                                          ".tbz2", ".tar.xz", ".txz",    ".tar.zst", ".7z",
                                          ".rar",  ".gz",     ".bz2",    ".xz"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t length = strlen(endings[i]);
        if (strlen(name) > length && strcasecmp(name + strlen(name) - length, endings[i]) == 0) return length;
    }
    return 0;
}

static bool has_part(const char *path, const char *part) {
    size_t length = strlen(part);
    for (const char *at = path; (at = strstr(at, part)); at++)
        if ((at == path || at[-1] == '/') && (at[length] == '/' || !at[length])) return true;
    return false;
}

static bool is_litter(const char *path) {
    return has_part(path, "__MACOSX") || has_part(path, ".git") || starts_with(name_of(path), "._") ||
           same_text(name_of(path), ".DS_Store");
}

/* A kit's build folder has archives of the kit itself. */
static bool is_worth_opening(const char *path) { return archive_ending(path) && !strstr(path, "/build/"); }

static struct archive *new_reader(void) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip_seekable(archive); /* only a zip's directory tells a link from a file */
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    return archive;
}

static const char *damage(struct archive *archive) {
    const char *why = archive_error_string(archive);
    return format_text("cannot be unpacked (%s)", why ? valid_text(why) : "it is damaged");
}

static const char *too_large(size_t limit) { return format_text("is larger than %zu MiB", limit >> 20); }

/* An archive that is refused gives none of its files. Returns why, if the one around it must be refused too.
 */
static const char *open_inner(Unpacking *unpacking, Item item, int depth) {
    if (depth == 1) {
        unpacking->unpacked = unpacking->kept = 0;
        unpacking->members = unpacking->others = unpacking->optional_files = 0;
    }
    if (depth > DEEPEST_ARCHIVE) return format_text("has archives nested more than %d deep", DEEPEST_ARCHIVE);
    size_t before = unpacking->items.count;
    struct archive *archive = new_reader();
    item.refusal = archive_read_open_memory(archive, item.bytes, item.size) == ARCHIVE_OK
                       ? list_archive(unpacking, archive, &item, depth)
                       : damage(archive);
    archive_read_free(archive);
    for (; item.refusal && unpacking->items.count > before; unpacking->items.count--)
        free((char *)unpacking->items.items[unpacking->items.count - 1].bytes);
    item.bytes = NULL;
    LIST_ADD(unpacking->items, item);
    return NULL;
}

/* Takes over the item's bytes. */
static const char *add_item(Unpacking *unpacking, Item item, int depth) {
    if (item.bytes && is_worth_opening(item.path)) {
        const char *refusal = open_inner(unpacking, item, depth + 1);
        free((char *)item.bytes);
        return refusal;
    }
    /* A few of the files that do not matter are enough to say what was sent instead. */
    if (item.bytes || item.refusal || depth == 0 || unpacking->others++ < MOST_OTHERS)
        LIST_ADD(unpacking->items, item);
    else
        free((char *)item.path);
    if (item.bytes) unpacking->kept += (int64_t)item.size;
    return NULL;
}

static size_t size_limit(Unpacking *unpacking, const char *path, int64_t size, int depth) {
    if (is_worth_opening(path)) return LARGEST_ARCHIVE;
    Want want = unpacking->wanted(path, unpacking->subject);
    if (!want.is_optional) return want.limit;
    bool has_room = depth == 0 || (unpacking->kept < MOST_OPTIONAL_BYTES &&
                                   unpacking->optional_files++ < MOST_OPTIONAL_FILES);
    return has_room && size <= (int64_t)want.limit ? want.limit : 0;
}

/* The header's size may be missing or false, so the bytes are counted as they come. */
static const char *read_member(struct archive *archive, Item *item, size_t limit) {
    char *bytes = NULL, block[BLOCK];
    FILE *stream = open_memstream(&bytes, &item->size);
    if (!stream) out_of_memory();
    la_ssize_t count = 0;
    for (size_t total = 0; total <= limit && (count = archive_read_data(archive, block, sizeof block)) > 0;)
        total += fwrite(block, 1, (size_t)count, stream);
    if (fclose(stream) != 0) out_of_memory();
    if (count == 0) {
        item->bytes = bytes;
        return NULL;
    }
    free(bytes);
    return count < 0 ? damage(archive) : too_large(limit);
}

static char *member_name(struct archive_entry *entry) {
    const char *raw = archive_entry_pathname(entry);
    char *name = valid_text(raw ? raw : "?");
    for (char *at = name; (at = strchr(at, '\\'));) *at = '/';
    while (starts_with(name, "./")) memmove(name, name + 2, strlen(name + 2) + 1);
    if (ends_with(name, "/")) name[strlen(name) - 1] = '\0';
    return name;
}

static const char *danger(struct archive_entry *entry, const char *name) {
    if (strlen(name) > LONGEST_PATH) return format_text("holds a name of more than %d bytes", LONGEST_PATH);
    if (has_part(name, "..") || name[0] == '/')
        return format_text("holds a path that leads outside: %s", name);
    if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry))
        return format_text("holds a link: %s", name);
    return NULL;
}

static const char *excess(const Unpacking *unpacking) {
    if (unpacking->members > MOST_MEMBERS) return format_text("holds more than %d files", MOST_MEMBERS);
    if (unpacking->unpacked > LARGEST_UNPACKED)
        return format_text("unpacks to more than %d MiB", LARGEST_UNPACKED >> 20);
    if (unpacking->kept > MOST_KEPT) return format_text("holds more than %d MiB of source", MOST_KEPT >> 20);
    return NULL;
}

/* Returns why the archive is refused. In the download itself (depth 0), only the member is. */
static const char *list_member(Unpacking *unpacking, struct archive *archive, struct archive_entry *entry,
                               const Item *holder, int depth) {
    char *name = member_name(entry);
    Item item = {.path = depth ? format_text("%s/%s", holder->path, name) : format_text("%s", name),
                 .refusal = danger(entry, name),
                 .is_folder = archive_entry_filetype(entry) == AE_IFDIR,
                 .modified = depth ? holder->modified : archive_entry_mtime(entry)};
    free(name);
    int64_t stated = archive_entry_size(entry);
    unpacking->members++;
    if (depth)
        unpacking->unpacked += stated < 0 || stated > LARGEST_UNPACKED ? LARGEST_UNPACKED + 1LL : stated;
    if (depth && (item.refusal || excess(unpacking))) return item.refusal ? item.refusal : excess(unpacking);
    if (!*item.path || same_text(item.path, ".") || is_litter(item.path)) return NULL;
    size_t limit = item.is_folder || item.refusal ? 0 : size_limit(unpacking, item.path, stated, depth);
    if (limit) item.refusal = stated > (int64_t)limit ? too_large(limit) : read_member(archive, &item, limit);
    if (depth && limit && (int64_t)item.size > stated) unpacking->unpacked += (int64_t)item.size;
    return add_item(unpacking, item, depth);
}

static const char *list_archive(Unpacking *unpacking, struct archive *archive, const Item *holder,
                                int depth) {
    for (struct archive_entry *entry = NULL;;) {
        process_heed_interrupt();
        int status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF) return NULL;
        if (status < ARCHIVE_WARN) return damage(archive);
        const char *refusal = list_member(unpacking, archive, entry, holder, depth);
        if (refusal) return refusal;
    }
}

static void list_folder(Unpacking *unpacking, const char *folder, const char *prefix);

static void list_entry(Unpacking *unpacking, const char *path, const char *prefix) {
    struct stat status = {0};
    lstat(path, &status);
    Item item = {.path = joined(prefix, "/", valid_text(name_of(path))),
                 .is_folder = S_ISDIR(status.st_mode),
                 .modified = status.st_mtime};
    if (is_litter(item.path) || same_text(path, unpacking->skipped)) return;
    /* A link is never followed, and counts against a student only in place of a file that must be read. */
    int64_t size = S_ISREG(status.st_mode) ? status.st_size : INT64_MAX;
    size_t limit = item.is_folder ? 0 : size_limit(unpacking, item.path, size, 0);
    if (S_ISLNK(status.st_mode) && (limit || !prefix))
        item.refusal = "is a link";
    else if (limit && status.st_size > (off_t)limit)
        item.refusal = too_large(limit);
    else if (item.is_folder ? access(path, R_OK | X_OK) != 0
                            : limit && !(item.bytes = read_file(path, &item.size)))
        item.refusal = "cannot be read";
    add_item(unpacking, item, 0);
    if (item.is_folder && !item.refusal) list_folder(unpacking, path, item.path);
}

static void list_folder(Unpacking *unpacking, const char *folder, const char *prefix) {
    Words names = folder_names(folder);
    for (size_t i = 0; i < names.count; i++) {
        process_heed_interrupt();
        char *path = format_text("%s/%s", folder, names.items[i]);
        list_entry(unpacking, path, prefix);
        free(path);
    }
    free(names.items);
}

Items unpack_download(const char *path, const char *skipped, Wanted wanted, const void *subject) {
    Unpacking unpacking = {.wanted = wanted, .subject = subject, .skipped = skipped};
    if (access(path, R_OK) != 0) fail("cannot read %s: %s", path, strerror(errno));
    if (is_folder(path)) {
        list_folder(&unpacking, real_path(path), NULL);
        return unpacking.items;
    }
    struct archive *archive = new_reader();
    const char *refusal = archive_read_open_filename(archive, path, BLOCK) == ARCHIVE_OK
                              ? list_archive(&unpacking, archive, &(Item){.path = ""}, 0)
                              : damage(archive);
    if (refusal)
        fail("%s %s. Give the download as it came, or a folder of submissions. For one student's file, add "
             "--student ID",
             path, refusal);
    archive_read_free(archive);
    return unpacking.items;
}

Items unpack_upload(const char *path, Wanted wanted, const void *subject) {
    if (is_folder(path)) return unpack_download(path, NULL, wanted, subject);
    Unpacking unpacking = {.wanted = wanted, .subject = subject};
    if (access(path, R_OK) != 0) fail("cannot read %s: %s", path, strerror(errno));
    list_entry(&unpacking, real_path(path), NULL);
    return unpacking.items;
}
