/* Whether the machine has room to build and run a program: on the disk, in /dev/shm, and under the shell's
 * limits. A shortage makes tools fail in ways that look like the program's fault, so it is asked about before
 * they start, and again when one has failed. */
#ifndef CLINIC_SYSTEM_ROOM_H
#define CLINIC_SYSTEM_ROOM_H

#include "clinic/system/trouble.h"

#include <stdint.h>

#define SHARED_MEMORY "/dev/shm"

const char *temporary_folder(void);
int64_t file_size_limit(void); /* INT64_MAX if there is none */
int64_t free_bytes(const char *folder);

Advice room_to_build(void);
Advice room_to_run(int ranks);
/* Some labs, and some builds of MPICH, need more than room_to_run asks for. This is enough for any. */
Advice room_to_spare(int ranks);
/* AddressSanitizer reserves terabytes of addresses, which almost any limit on memory forbids. */
Advice room_for_sanitizer(void);
/* The shortage that a tool's output tells of. */
Advice room_complaint(const char *said);

/* For a shortage that has shown itself in some other way. */
Advice temporary_folder_fails(const char *why);
Advice shared_memory_is_short(void);
Advice file_size_is_limited(void);

#endif
