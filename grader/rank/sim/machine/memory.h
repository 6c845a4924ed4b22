/* Simulated memory. Every allocation and array is a region with empty address space all around it, and no
 * address is ever reused, so a bad pointer still tells which region it came from. */
#ifndef CLINIC_RANK_SIM_MACHINE_MEMORY_H
#define CLINIC_RANK_SIM_MACHINE_MEMORY_H

#include "rank/host/pointer.h"
#include "rank/sim/machine/notes.h"
#include "rank/sim/ptx/ptx.h"

/* Windows of the one generic address space. The host has nothing mapped in any of them: they begin above
 * ASan's shadow, which on Arm64 reaches 0x201000000000, and end where Arm64's libraries may begin. */
#define LOCAL_WINDOW UINT64_C(0x210000000000) /* also holds parameters */
#define SHARED_WINDOW UINT64_C(0x220000000000)
#define FUNCTION_WINDOW UINT64_C(0x230000000000)
#define DEVICE_WINDOW UINT64_C(0x240000000000)
#define DEVICE_WINDOW_END UINT64_C(0x400000000000)
#define LARGEST_REGION UINT64_C(0xffffff00)

/* A window is cut into slots, and a region starts in the middle of its first slot. */
enum { DEVICE_SLOT_BITS = 24, LOCAL_SLOT_BITS = 21, SHARED_SLOT_BITS = 20 };
enum { DYNAMIC_SHARED_SLOT = 1, KERNEL_PARAMETER_SLOT = 1, FIRST_FRAME_SLOT = 2 };
enum { MOST_DEVICES = 16, EVERY_DEVICE = -1 };

static inline uint64_t slot_start(uint64_t slot, unsigned bits) { return (2 * slot + 1) << (bits - 1); }
static inline bool in_window(uint64_t address, uint64_t window) { return address >> 32 == window >> 32; }
static inline bool in_device_window(uint64_t address) {
    return address >= DEVICE_WINDOW && address < DEVICE_WINDOW_END;
}

typedef struct Region {
    uint64_t address;
    uint8_t *bytes;
    uint32_t size;        /* for local memory, of one lane's part */
    uint32_t lane_stride; /* local memory only */
    uint64_t generation;  /* changes when the region is handed to another block or call */
    RegionNotes notes;
    uint64_t frontier_block; /* the generation of the block that last touched it, */
    uint32_t frontier;       /* and how far in that block has got */
    PtxSpace space;
    MemoryKind kind;
    int device;
    bool starts_defined, freed;
    bool is_exported;            /* to other processes, or from one, which may write it unseen */
    uint64_t version;            /* changes whenever device memory may have been written */
    const PtxVariable *variable; /* NULL for an allocation */
    struct Region *twins;        /* a __device__ variable's copies, by device */
    Site *allocated_at, *freed_at;
    const char *allocator; /* "cudaMalloc" */
} Region;

static inline uint32_t region_extent(const Region *region) {
    return region->lane_stride ? 32 * region->lane_stride : region->size;
}
static inline bool region_holds(const Region *region, uint64_t address) {
    return address - region->address < region->size;
}

static inline Allocation region_allocation(const Region *region) {
    return (Allocation){region->address,   region->size,         region->device,
                        region->allocator, region->allocated_at, region->freed_at};
}

/* `copies` is 1 for an allocation, or the number of devices for a variable. NULL if addresses have run out.
 */
Region *memory_add_device(uint32_t size, int copies);
/* Lets kernels reach host memory. */
Region *memory_add_host(void *bytes, uint32_t size, MemoryKind kind);
/* Moves a device region to a mapping that other processes share. */
void memory_export(Region *region, uint8_t *shared);
/* The region stays, to explain stale pointers. Host bytes are the caller's to free. */
void memory_retire(Region *region);

/* The global, constant or host region that an address is in or near, which may have been freed. */
Region *memory_find(uint64_t address, int device);

#endif
