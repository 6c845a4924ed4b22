/* Writes files into a student's folder, and never over an edit. The folder's .layout.json holds a hash of
 * each file as it was written, so a file that still matches is the kit's to replace, and any other is the
 * student's. */
#ifndef CLINIC_COURSE_PLACING_H
#define CLINIC_COURSE_PLACING_H

#include "clinic/system/process.h"

#include <jansson.h>

typedef struct {
    const char *folder;
    json_t *hashes;
    const char *student; /* whom the starters are dealt to, or NULL */
    int written;
    Words kept; /* edited files of which the kit has another version */
} Placing;

Placing placing_begin(const char *folder);
void place_bytes(Placing *placing, const char *relative, const char *bytes, size_t size);
void place_text(Placing *placing, const char *relative, const char *text);
void place_copy(Placing *placing, const char *relative, const char *source);
void placing_record(const Placing *placing);

const char *placing_student(const char *folder); /* as it was last recorded there */

/* The laid-out folder that holds the working folder, or NULL. */
const char *placing_find_folder(void);

#endif
