/* What the simulator and the MPI layer count, and the costs of one source line. Ranks write these, and the
 * command reads them. handouts/tuning.md defines each counter. */
#ifndef CLINIC_BASE_COUNTS_H
#define CLINIC_BASE_COUNTS_H

#include "base/finding.h"
#include "base/timeline.h"

typedef enum {
    /* Of a kernel. */
    COUNT_LOAD_REQUESTS,
    COUNT_LOAD_SECTORS,
    COUNT_STORE_REQUESTS,
    COUNT_STORE_SECTORS,
    COUNT_ATOMIC_REQUESTS,
    COUNT_ATOMIC_SECTORS,
    COUNT_GLOBAL_ATOMICS,
    COUNT_SHARED_ATOMICS,
    COUNT_SHARED_WAVEFRONTS,
    COUNT_BANK_CONFLICTS,
    COUNT_BARRIERS,
    COUNT_INSTRUCTIONS,
    COUNT_ACTIVE_LANES,
    COUNT_HOST_MEMORY_BYTES,
    COUNT_LONGEST_WARP,
    COUNT_BUSIEST_BLOCK,
    COUNT_SINGLE_BLOCK,
    /* Of a run. */
    COUNT_LAUNCHES,
    COUNT_COPIES,
    COUNT_BYTES_TO_DEVICE,
    COUNT_BYTES_TO_HOST,
    COUNT_BYTES_ON_DEVICE,
    COUNT_MPI_MESSAGES,
    COUNT_MPI_BYTES,
    /* Only in a profile. */
    COUNT_FLOAT_OPERATIONS,
    COUNTER_COUNT
} Counter;

typedef uint32_t CounterSet;
#define COUNTER(name) ((CounterSet)1 << COUNT_##name)
#define KERNEL_COUNTERS (COUNTER(LAUNCHES) - 1)
#define RUN_COUNTERS (COUNTER(FLOAT_OPERATIONS) - COUNTER(LAUNCHES))
#define SECTOR_COUNTERS (COUNTER(LOAD_SECTORS) | COUNTER(STORE_SECTORS) | COUNTER(ATOMIC_SECTORS))
#define REQUEST_COUNTERS (COUNTER(LOAD_REQUESTS) | COUNTER(STORE_REQUESTS) | COUNTER(ATOMIC_REQUESTS))

typedef struct {
    uint64_t of[COUNTER_COUNT];
} Counts;

uint64_t counts_sum(const Counts *counts, CounterSet chosen);
void counts_add(Counts *sum, const Counts *more);
/* The counters in `chosen`, by name. */
json_t *counts_to_json(const Counts *counts, CounterSet chosen);
Counts counts_from_json(const json_t *json);

/* What one kernel spent, over all its launches. */
typedef struct KernelCosts {
    const char *name;
    uint64_t launches;
    uint64_t threads; /* of its largest launch */
    bool simulated;   /* a real GPU gives none of the rest */
    Counts counts;
    uint64_t working_threads;            /* the most threads of one launch that read global memory */
    uint64_t loaded_bytes, stored_bytes; /* in global memory. An atomic operation counts in both, */
    uint64_t atomic_bytes;               /* and here */
    uint64_t operations, copies;         /* on data, and not on indices */
    uint64_t serial_operations;          /* those of each launch's busiest thread, copies included */
    uint64_t longest_stretch; /* the most that a thread did, on average, from one barrier to the next */
    uint64_t repeated_bytes;  /* loaded by several lanes of a warp, all from one place */
    uint64_t steps;
    double milliseconds; /* modelled, or 0 */
    KernelTime longest;  /* launch */
} KernelCosts;

typedef LIST(KernelCosts) Kernels;

/* Adds to the kernel of the same name, if there is one. */
void kernels_add(Kernels *kernels, const KernelCosts *more);
json_t *kernel_costs_to_json(const KernelCosts *kernel);
/* The name points into `json`. */
KernelCosts kernel_costs_from_json(const json_t *json);

typedef struct {
    Place place;
    Counts counts;
    WarpAccess global, shared; /* the most wasteful of each that a warp made here */
    uint64_t blocks, threads;  /* of the launch here that had the longest warp, */
    uint64_t longest_warp;     /* and that warp's instructions */
} LineCosts;

void line_costs_add(LineCosts *sum, const LineCosts *more);
json_t *line_costs_to_json(const LineCosts *line);
/* The file's name points into `json`. */
LineCosts line_costs_from_json(json_t *json);

#endif
