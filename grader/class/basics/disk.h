/* Files that a killed run leaves whole or absent, and locks that its death releases. */
#ifndef CLINIC_CLASS_BASICS_DISK_H
#define CLINIC_CLASS_BASICS_DISK_H

#include "clinic/course/parcel.h"
#include "clinic/system/process.h"

#include <jansson.h>

void save_bytes(const char *path, const char *bytes, size_t size);
void save_text(const char *path, const char *text);
void save_json(const char *path, const json_t *json);
/* Does nothing if the folder is there already. */
void save_folder(const char *path, const Parcel *files);
void move_into_place(const char *from, const char *to);

/* Returns a descriptor that holds the lock until it is closed, or -1 if `wait` is false and another has it.
 */
int take_lock(const char *path, bool wait);

#endif
