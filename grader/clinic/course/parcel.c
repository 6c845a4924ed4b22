#include "clinic/course/parcel.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

ParcelFile parcel_text(const char *name, const char *text) {
    return (ParcelFile){.name = name, .bytes = text, .size = strlen(text)};
}

ParcelFile parcel_read(const char *name, const char *path) {
    ParcelFile file = {.name = name};
    file.bytes = read_file(path, &file.size);
    if (!file.bytes) fail("cannot read %s", path);
    return file;
}

ParcelFile parcel_plain(ParcelFile file) {
    char *plain = allocate(file.size + 1, 1);
    size_t size = 0;
    for (size_t i = (size_t)(after_byte_order_mark(file.bytes) - file.bytes); i < file.size; i++)
        if (!starts_with(file.bytes + i, "\r\n")) plain[size++] = file.bytes[i];
    return (ParcelFile){.name = file.name, .bytes = plain, .size = size};
}

const ParcelFile *parcel_find(const Parcel *parcel, const char *name) {
    for (size_t i = 0; i < parcel->count; i++)
        if (strcmp(parcel->items[i].name, name) == 0) return &parcel->items[i];
    return NULL;
}

void parcel_write_folder(const Parcel *parcel, const char *folder) {
    for (size_t i = 0; i < parcel->count; i++) {
        const char *path = format_text("%s/%s", folder, parcel->items[i].name);
        make_folders(folder_of(path));
        write_file(path, parcel->items[i].bytes, parcel->items[i].size);
    }
}

static bool write_member(struct archive *zip, const ParcelFile *file) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, file->name);
    archive_entry_set_mode(entry, AE_IFREG | (file->executable ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)file->size);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool written = archive_write_header(zip, entry) >= ARCHIVE_WARN &&
                   archive_write_data(zip, file->bytes, file->size) == (la_ssize_t)file->size;
    archive_entry_free(entry);
    return written;
}

static ParcelFile archived(const Parcel *parcel, const char *path, int format) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream) out_of_memory();
    struct archive *zip = archive_write_new();
    bool written = archive_write_set_format(zip, format) == ARCHIVE_OK &&
                   archive_write_set_bytes_in_last_block(zip, 1) == ARCHIVE_OK &&
                   archive_write_open_FILE(zip, stream) == ARCHIVE_OK;
    for (size_t i = 0; i < parcel->count && written; i++) written = write_member(zip, &parcel->items[i]);
    if (!written || archive_write_close(zip) != ARCHIVE_OK)
        fail("cannot write %s: %s", path, archive_error_string(zip));
    archive_write_free(zip);
    fclose(stream);
    return (ParcelFile){.name = path, .bytes = bytes, .size = size};
}

ParcelFile parcel_as_zip(const Parcel *parcel, const char *name) {
    return archived(parcel, name, ARCHIVE_FORMAT_ZIP);
}
ParcelFile parcel_as_tar(const Parcel *parcel, const char *name) {
    return archived(parcel, name, ARCHIVE_FORMAT_TAR_PAX_RESTRICTED);
}

void parcel_write_zip(const Parcel *parcel, const char *path) {
    ParcelFile zip = parcel_as_zip(parcel, path);
    replace_file(path, zip.bytes, zip.size);
    free((char *)zip.bytes);
}

Parcel parcel_read_zip(const char *path) {
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip(zip);
    int status = archive_read_open_filename(zip, path, BUFSIZ);
    Parcel parcel = {0};
    for (struct archive_entry *entry = NULL;
         status == ARCHIVE_OK && (status = archive_read_next_header(zip, &entry)) == ARCHIVE_OK;) {
        size_t size = (size_t)archive_entry_size(entry);
        char *bytes = allocate(size + 1, 1);
        if (archive_read_data(zip, bytes, size) != (la_ssize_t)size) status = ARCHIVE_FATAL;
        LIST_ADD(parcel, (ParcelFile){format_text("%s", archive_entry_pathname(entry)), bytes, size,
                                      archive_entry_perm(entry) & S_IXUSR});
    }
    if (status != ARCHIVE_EOF) fail("cannot read %s: %s", path, archive_error_string(zip));
    archive_read_free(zip);
    return parcel;
}
