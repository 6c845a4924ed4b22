#include "arrays.h"

#include "growing.h"

#include <assert.h>
#include <string.h>

enum { LARGEST_ARRAY = 1 << 28 };

static void **owned;
static int owned_count, owned_room;

void *case_owns(void *memory) {
    owned = grow_for_one_more(owned, owned_count, &owned_room, sizeof *owned);
    return owned[owned_count++] = memory;
}

void case_free_all(void) {
    while (owned_count > 0) free(owned[--owned_count]);
}

void *arrays_add(Arrays *set, const char *name, size_t bytes) {
    assert(set->count < ARRAYS_MOST && strlen(name) < ARRAYS_NAME);
    Array *array = &set->arrays[set->count++];
    *array = (Array){.bytes = bytes, .items = HOST_ARRAY(char, bytes)};
    memcpy(array->name, name, strlen(name) + 1);
    return array->items;
}

Array arrays_find(const Arrays *set, const char *name) {
    for (int i = 0; i < set->count; i++)
        if (strcmp(set->arrays[i].name, name) == 0) return set->arrays[i];
    return (Array){.items = NULL};
}

bool arrays_save(const Arrays *set, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fwrite(&set->count, sizeof set->count, 1, file);
    for (int i = 0; i < set->count; i++) {
        const Array *array = &set->arrays[i];
        fwrite(array->name, sizeof array->name, 1, file);
        fwrite(&array->bytes, sizeof array->bytes, 1, file);
        fwrite(array->items, 1, array->bytes, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static bool load_array(Arrays *set, FILE *file) {
    char name[ARRAYS_NAME];
    size_t bytes = 0;
    if (fread(name, sizeof name, 1, file) != 1 || fread(&bytes, sizeof bytes, 1, file) != 1) return false;
    if (name[ARRAYS_NAME - 1] != '\0' || bytes > LARGEST_ARRAY) return false;
    return fread(arrays_add(set, name, bytes), 1, bytes, file) == bytes;
}

bool arrays_load(Arrays *set, const char *path) {
    set->count = 0;
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    int count = 0;
    bool whole = fread(&count, sizeof count, 1, file) == 1 && count >= 0 && count <= ARRAYS_MOST;
    while (whole && set->count < count) whole = load_array(set, file);
    fclose(file);
    if (!whole) arrays_free(set);
    return whole;
}

void arrays_free(Arrays *set) {
    for (int i = 0; i < set->count; i++) free(set->arrays[i].items);
    set->count = 0;
}
