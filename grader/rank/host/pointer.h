/* What a pointer points to, for CUDA's calls, MPI's calls and the host's faults alike. */
#ifndef CLINIC_RANK_HOST_POINTER_H
#define CLINIC_RANK_HOST_POINTER_H

#include "rank/host/site.h"

typedef enum {
    MEMORY_DEVICE, /* the only kind that the host cannot reach */
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_PAGEABLE /* ordinary host memory, and any address that CUDA does not know */
} MemoryKind;

typedef struct {
    uintptr_t start;
    size_t size;
    int device;                          /* for device memory */
    const char *allocator;               /* "cudaMalloc" */
    const Site *allocated_at, *freed_at; /* NULL where that has not happened, or was not in host code */
} Allocation;

typedef struct {
    MemoryKind kind;
    /* Zeroed if there is none. A bad device pointer has the allocation that it has strayed from or outlived.
     */
    Allocation allocation;
    bool is_live; /* the pointer is inside that allocation, which has not been freed */
} PointerInfo;

/* Each back end defines this. */
PointerInfo pointer_info(const void *pointer);

/* Adds notes on where the memory was allocated and freed. */
void relate_allocation(Finding *finding, Allocation allocation);

/* Whether the pointer is to device memory. If it is, `finding` gains those notes. */
static inline bool relate_if_on_device(const void *pointer, Finding *finding) {
    PointerInfo info = pointer_info(pointer);
    if (info.kind == MEMORY_DEVICE) relate_allocation(finding, info.allocation);
    return info.kind == MEMORY_DEVICE;
}

/* A failed allocation is no finding, but the null pointer that it gives may lead to one.  */
void note_failed_allocation(Place place, const char *allocator, size_t size, const char *why);
/* Adds a note on the case's latest failure, and returns whether there was one. */
bool relate_failed_allocation(Finding *finding);

#endif
