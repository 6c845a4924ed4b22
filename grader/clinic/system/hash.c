#include "clinic/system/hash.h"

#include "clinic/system/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static char *spelled(XXH128_hash_t hash) {
    return format_text("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

char *hash_bytes(const void *bytes, size_t size) { return spelled(XXH3_128bits(bytes, size)); }

char *hash_text(const char *text) { return hash_bytes(text, strlen(text)); }

char *short_hash_bytes(const void *bytes, size_t size) {
    return spelled((XXH128_hash_t){.low64 = XXH3_64bits(bytes, size)}) + HASH_LETTERS / 2;
}

Hasher *hasher_begin(void) {
    Hasher *hasher = XXH3_createState();
    if (!hasher) out_of_memory();
    XXH3_128bits_reset(hasher);
    return hasher;
}

void hasher_add_bytes(Hasher *hasher, const void *bytes, size_t size) {
    XXH3_128bits_update(hasher, &size, sizeof size);
    XXH3_128bits_update(hasher, bytes, size);
}

void hasher_add_text(Hasher *hasher, const char *text) {
    hasher_add_bytes(hasher, text, text ? strlen(text) + 1 : 0);
}

void hasher_add_file(Hasher *hasher, const char *path) {
    size_t size = 0;
    char *bytes = read_file(path, &size);
    hasher_add_text(hasher, bytes ? path : NULL);
    hasher_add_bytes(hasher, bytes, size);
    free(bytes);
}

char *hasher_end(Hasher *hasher) {
    XXH128_hash_t hash = XXH3_128bits_digest(hasher);
    XXH3_freeState(hasher);
    return spelled(hash);
}
