/* Files held in memory under their names: what is handed in, and what is handed out. */
#ifndef CLINIC_COURSE_PARCEL_H
#define CLINIC_COURSE_PARCEL_H

#include "base/memory.h"

#include <stdbool.h>

#define DIAGNOSIS_FILE "diagnosis.md"

enum { LARGEST_STUDENT_FILE = 1 << 20 };

typedef struct {
    const char *name, *bytes; /* with a NUL after the bytes */
    size_t size;
    bool executable;
} ParcelFile;

typedef LIST(ParcelFile) Parcel;

ParcelFile parcel_text(const char *name, const char *text);
ParcelFile parcel_read(const char *name, const char *path); /* fails if it cannot */
/* The same text as it is graded: with no byte-order mark, and with LF for CRLF. */
ParcelFile parcel_plain(ParcelFile file);
const ParcelFile *parcel_find(const Parcel *parcel, const char *name);

void parcel_write_folder(const Parcel *parcel, const char *folder);
ParcelFile parcel_as_zip(const Parcel *parcel, const char *name);
ParcelFile parcel_as_tar(const Parcel *parcel, const char *name);

/* The zip appears whole or not at all. */
void parcel_write_zip(const Parcel *parcel, const char *path);
/* For a zip of our own making. */
Parcel parcel_read_zip(const char *path);

#endif
