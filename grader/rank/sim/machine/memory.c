#include "rank/sim/machine/memory.h"

#include "base/pages.h"
#include "rank/sim/machine/hooks.h"

#include <string.h>
#include <sys/mman.h>

/* How far outside host memory an address still counts as an overrun of it, and how many freed regions of host
 * memory are remembered. */
enum { HOST_MARGIN = 4096, REMEMBERED_HOST_REGIONS = 256 };

static LIST(Region *) device_slots;
static LIST(Region *) host_regions; /* the live ones, by address */
static Region *freed_host_regions[REMEMBERED_HOST_REGIONS];
static size_t freed_host_count;

Region *memory_add_device(uint32_t size, int copies) {
    size_t slots = ((size_t)size >> DEVICE_SLOT_BITS) + (size >> (DEVICE_SLOT_BITS - 2) ? 2 : 1);
    if (device_slots.count + slots > (DEVICE_WINDOW_END - DEVICE_WINDOW) >> DEVICE_SLOT_BITS) return NULL;
    Region *regions = allocate((size_t)copies, sizeof *regions);
    for (int device = 0; device < copies; device++)
        regions[device] =
            (Region){.address = DEVICE_WINDOW + slot_start(device_slots.count, DEVICE_SLOT_BITS),
                     .bytes = pages_allocate_dense(size),
                     .size = size,
                     .space = PTX_GLOBAL,
                     .device = device,
                     .twins = copies > 1 ? regions : NULL};
    while (slots--) LIST_ADD(device_slots, regions);
    return regions;
}

/* The index of the first host region that starts after `address`. */
static size_t host_region_after(uint64_t address) {
    size_t low = 0, high = host_regions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (host_regions.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Region *memory_add_host(void *bytes, uint32_t size, MemoryKind kind) {
    Region *region = allocate(1, sizeof *region);
    *region = (Region){.address = (uintptr_t)bytes,
                       .bytes = bytes,
                       .size = size,
                       .space = PTX_GLOBAL,
                       .kind = kind,
                       .device = EVERY_DEVICE,
                       .starts_defined = true}; /* the host's writes are not seen */
    size_t at = host_region_after(region->address);
    LIST_ADD(host_regions, region);
    memmove(&host_regions.items[at + 1], &host_regions.items[at],
            (host_regions.count - 1 - at) * sizeof(Region *));
    host_regions.items[at] = region;
    return region;
}

void memory_export(Region *region, uint8_t *shared) {
    NOTIFY(release, region);
    pages_free(region->bytes, region->size);
    region->bytes = shared;
    region->is_exported = region->starts_defined = true;
}

void memory_retire(Region *region) {
    NOTIFY(release, region);
    if (region->is_exported) {
        munmap(region->bytes, region->size);
    } else if (region->kind == MEMORY_DEVICE) {
        pages_free(region->bytes, region->size);
    } else {
        size_t after = host_region_after(region->address);
        memmove(&host_regions.items[after - 1], &host_regions.items[after],
                (host_regions.count-- - after) * sizeof(Region *));
        freed_host_regions[freed_host_count++ % REMEMBERED_HOST_REGIONS] = region;
    }
    region->bytes = NULL;
    region->freed = true;
}

static Region *find_host_region(uint64_t address) {
    size_t after = host_region_after(address);
    Region *below = after ? host_regions.items[after - 1] : NULL;
    Region *above = after < host_regions.count ? host_regions.items[after] : NULL;
    if (below && region_holds(below, address)) return below;
    for (size_t age = 1; age <= freed_host_count && age <= REMEMBERED_HOST_REGIONS; age++) {
        Region *freed = freed_host_regions[(freed_host_count - age) % REMEMBERED_HOST_REGIONS];
        if (region_holds(freed, address)) return freed;
    }
    uint64_t past = below ? address - below->address - below->size : UINT64_MAX;
    uint64_t short_of = above ? above->address - address : UINT64_MAX;
    if (past >= HOST_MARGIN && short_of >= HOST_MARGIN) return NULL;
    return past <= short_of ? below : above;
}

Region *memory_find(uint64_t address, int device) {
    if (!in_device_window(address)) return find_host_region(address);
    uint64_t slot = (address - DEVICE_WINDOW) >> DEVICE_SLOT_BITS;
    if (slot >= device_slots.count) return NULL;
    Region *region = device_slots.items[slot];
    return region->twins ? &region->twins[device] : region;
}
