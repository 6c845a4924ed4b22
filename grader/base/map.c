#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct MapEntry {
    uint64_t inverted_key; /* so that zeroed memory is an empty table, and 0 is still a key */
    MapValue value;
} MapEntry;

static MapEntry *probe(const Map *map, uint64_t key) {
    size_t at = (size_t)((key * 0x9e3779b97f4a7c15U) >> (__builtin_clzll(map->capacity) + 1));
    while (map->entries[at].inverted_key && map->entries[at].inverted_key != ~key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = allocate(map->capacity, sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].inverted_key) *probe(map, ~old.entries[i].inverted_key) = old.entries[i];
    free(old.entries);
}

MapValue map_get(const Map *map, uint64_t key) { return map->count ? probe(map, key)->value : (MapValue){0}; }

MapValue *map_slot(Map *map, uint64_t key) {
    if (2 * map->count >= map->capacity) grow(map);
    MapEntry *entry = probe(map, key);
    map->count += !entry->inverted_key;
    entry->inverted_key = ~key;
    return &entry->value;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
