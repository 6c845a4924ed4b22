/* Hashes as text, for naming things by their contents. They are not made to withstand an attacker. */
#ifndef CLINIC_SYSTEM_HASH_H
#define CLINIC_SYSTEM_HASH_H

#include <stddef.h>

enum { HASH_LETTERS = 32 };

char *hash_bytes(const void *bytes, size_t size);
char *hash_text(const char *text);
/* Half as long: the kind that students' folders hold in .layout.json. */
char *short_hash_bytes(const void *bytes, size_t size);

/* One hash of several parts. Where one part ends and the next begins counts too. */
typedef struct XXH3_state_s Hasher;

Hasher *hasher_begin(void);
void hasher_add_bytes(Hasher *hasher, const void *bytes, size_t size);
void hasher_add_text(Hasher *hasher, const char *text); /* may be NULL */
void hasher_add_file(Hasher *hasher, const char *path); /* its path and contents, or that it is missing */
char *hasher_end(Hasher *hasher);

#endif
