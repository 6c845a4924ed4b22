#include "rank/sim/time/managed.h"

#include "base/memory.h"

#include <stdlib.h>

enum { PAGE_BYTES = 64 << 10 };

typedef struct PagePlace {
    bool on_device;
} PagePlace;

size_t managed_move(Region *region, size_t offset, size_t size, bool to_device) {
    if (!region->notes.page_places)
        region->notes.page_places = allocate(region->size / PAGE_BYTES + 1, sizeof(PagePlace));
    PagePlace *pages = region->notes.page_places;
    size_t moved = 0, end = size < region->size - offset ? offset + size : region->size;
    for (size_t page = offset / PAGE_BYTES; page * PAGE_BYTES < end; page++) {
        moved += pages[page].on_device != to_device ? PAGE_BYTES : 0;
        pages[page].on_device = to_device;
    }
    return moved;
}

void managed_forget(Region *region) {
    free(region->notes.page_places);
    region->notes.page_places = NULL;
}
