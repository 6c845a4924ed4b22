#include "base/counts.h"

#include "base/fields.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const counter_names[COUNTER_COUNT] = {
    [COUNT_LOAD_REQUESTS] = "global_load_requests",
    [COUNT_LOAD_SECTORS] = "global_load_sectors",
    [COUNT_STORE_REQUESTS] = "global_store_requests",
    [COUNT_STORE_SECTORS] = "global_store_sectors",
    [COUNT_ATOMIC_REQUESTS] = "global_atomic_requests",
    [COUNT_ATOMIC_SECTORS] = "global_atomic_sectors",
    [COUNT_GLOBAL_ATOMICS] = "global_atomics",
    [COUNT_SHARED_ATOMICS] = "shared_atomics",
    [COUNT_SHARED_WAVEFRONTS] = "shared_wavefronts",
    [COUNT_BANK_CONFLICTS] = "shared_bank_conflicts",
    [COUNT_BARRIERS] = "barriers",
    [COUNT_INSTRUCTIONS] = "warp_instructions",
    [COUNT_ACTIVE_LANES] = "active_lanes",
    [COUNT_HOST_MEMORY_BYTES] = "host_memory_bytes",
    [COUNT_LONGEST_WARP] = "longest_warp_instructions",
    [COUNT_BUSIEST_BLOCK] = "busiest_block_sectors",
    [COUNT_SINGLE_BLOCK] = "single_block_sectors",
    [COUNT_LAUNCHES] = "launches",
    [COUNT_COPIES] = "copies",
    [COUNT_BYTES_TO_DEVICE] = "bytes_to_device",
    [COUNT_BYTES_TO_HOST] = "bytes_to_host",
    [COUNT_BYTES_ON_DEVICE] = "bytes_on_device",
    [COUNT_MPI_MESSAGES] = "mpi_messages",
    [COUNT_MPI_BYTES] = "mpi_bytes",
    [COUNT_FLOAT_OPERATIONS] = "float_operations",
};

uint64_t counts_sum(const Counts *counts, CounterSet chosen) {
    uint64_t sum = 0;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (chosen >> counter & 1) sum += counts->of[counter];
    return sum;
}

void counts_add(Counts *sum, const Counts *more) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) sum->of[counter] += more->of[counter];
}

json_t *counts_to_json(const Counts *counts, CounterSet chosen) {
    json_t *json = json_object();
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (chosen >> counter & 1)
            json_object_set_new(json, counter_names[counter], json_integer((json_int_t)counts->of[counter]));
    return json;
}

Counts counts_from_json(const json_t *json) {
    Counts counts = {0};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        counts.of[counter] = count_at(json, counter_names[counter]);
    return counts;
}

/* Counts add up over launches, but a launch's size does not. */
static const struct {
    const char *key;
    size_t offset;
    bool adds_up, on_gpu_too;
} kernel_totals[] = {
    {"launches", offsetof(KernelCosts, launches), true, true},
    {"threads", offsetof(KernelCosts, threads), false, true},
    {"working_threads", offsetof(KernelCosts, working_threads), false, false},
    {"loaded_bytes", offsetof(KernelCosts, loaded_bytes), true, false},
    {"stored_bytes", offsetof(KernelCosts, stored_bytes), true, false},
    {"atomic_bytes", offsetof(KernelCosts, atomic_bytes), true, false},
    {"operations", offsetof(KernelCosts, operations), true, false},
    {"copies", offsetof(KernelCosts, copies), true, false},
    {"serial_operations", offsetof(KernelCosts, serial_operations), true, false},
    {"longest_stretch", offsetof(KernelCosts, longest_stretch), false, false},
    {"repeated_bytes", offsetof(KernelCosts, repeated_bytes), true, false},
    {"steps", offsetof(KernelCosts, steps), true, false},
};

static uint64_t *kernel_total(const KernelCosts *kernel, size_t row) {
    return (uint64_t *)((const char *)kernel + kernel_totals[row].offset);
}

void kernels_add(Kernels *kernels, const KernelCosts *more) {
    size_t i = 0;
    while (i < kernels->count && !same_text(kernels->items[i].name, more->name)) i++;
    if (i == kernels->count) LIST_ADD(*kernels, (KernelCosts){.name = more->name});
    KernelCosts *sum = &kernels->items[i];
    sum->simulated |= more->simulated;
    sum->milliseconds += more->milliseconds;
    if (more->longest.milliseconds > sum->longest.milliseconds) sum->longest = more->longest;
    counts_add(&sum->counts, &more->counts);
    for (size_t row = 0; row < COUNT_OF(kernel_totals); row++) {
        uint64_t *total = kernel_total(sum, row), added = *kernel_total(more, row);
        if (kernel_totals[row].adds_up)
            *total += added;
        else if (added > *total)
            *total = added;
    }
}

json_t *kernel_costs_to_json(const KernelCosts *kernel) {
    json_t *json = json_pack("{so so*}", "name", json_lenient_string(kernel->name), "counters",
                             kernel->simulated ? counts_to_json(&kernel->counts, KERNEL_COUNTERS) : NULL);
    for (size_t row = 0; row < COUNT_OF(kernel_totals); row++)
        if (kernel->simulated || kernel_totals[row].on_gpu_too)
            json_object_set_new(json, kernel_totals[row].key,
                                json_integer((json_int_t)*kernel_total(kernel, row)));
    if (kernel->milliseconds > 0)
        json_object_set_new(json, "modelled",
                            json_pack("{sf sf ss si}", "total_ms", kernel->milliseconds, "longest_ms",
                                      kernel->longest.milliseconds, "bound",
                                      bound_name(kernel->longest.bound), "occupancy",
                                      kernel->longest.occupancy));
    return json;
}

KernelCosts kernel_costs_from_json(const json_t *json) {
    const json_t *counters = json_object_get(json, "counters");
    KernelCosts kernel = {
        .name = text_at(json, "name"), .simulated = counters != NULL, .counts = counts_from_json(counters)};
    for (size_t row = 0; row < COUNT_OF(kernel_totals); row++)
        *kernel_total(&kernel, row) = count_at(json, kernel_totals[row].key);
    const json_t *modelled = json_object_get(json, "modelled");
    kernel.milliseconds = number_at(modelled, "total_ms");
    kernel.longest = (KernelTime){.milliseconds = number_at(modelled, "longest_ms"),
                                  .bound = bound_named(text_at(modelled, "bound")),
                                  .occupancy = int_at(modelled, "occupancy")};
    return kernel;
}

void line_costs_add(LineCosts *sum, const LineCosts *more) {
    counts_add(&sum->counts, &more->counts);
    if (is_worse_than(&sum->global, more->global.cost, more->global.least)) sum->global = more->global;
    if (is_worse_than(&sum->shared, more->shared.cost, more->shared.least)) sum->shared = more->shared;
    if (more->longest_warp <= sum->longest_warp) return;
    sum->longest_warp = more->longest_warp;
    sum->blocks = more->blocks;
    sum->threads = more->threads;
}

json_t *line_costs_to_json(const LineCosts *line) {
    CounterSet spent = 0;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (line->counts.of[counter]) spent |= (CounterSet)1 << counter;
    json_t *launch =
        line->blocks ? json_pack("{sI sI sI}", "blocks", (json_int_t)line->blocks, "threads",
                                 (json_int_t)line->threads, "longest_warp", (json_int_t)line->longest_warp)
                     : NULL;
    return json_pack("{so? si so so* so* so*}", "file",
                     line->place.file ? json_lenient_string(line->place.file) : NULL, "line",
                     line->place.line, "counters", counts_to_json(&line->counts, spent), "worst_global",
                     warp_access_to_json(&line->global), "worst_shared", warp_access_to_json(&line->shared),
                     "longest_launch", launch);
}

LineCosts line_costs_from_json(json_t *json) {
    const json_t *launch = json_object_get(json, "longest_launch");
    return (LineCosts){.place = {json_string_value(json_object_get(json, "file")), int_at(json, "line"), 0},
                       .counts = counts_from_json(json_object_get(json, "counters")),
                       .global = warp_access_from_json(json_object_get(json, "worst_global")),
                       .shared = warp_access_from_json(json_object_get(json, "worst_shared")),
                       .blocks = count_at(launch, "blocks"),
                       .threads = count_at(launch, "threads"),
                       .longest_warp = count_at(launch, "longest_warp")};
}
