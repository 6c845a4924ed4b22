#include "judge/effort.h"

#include "base/fields.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void add_kernel(Effort *effort, const json_t *kernel, uint64_t assumed_bytes) {
    effort->counted = json_object_get(kernel, "loaded_bytes") != NULL;
    uint64_t bytes = effort->counted ? count_at(kernel, "loaded_bytes") : assumed_bytes;
    effort->launches += count_at(kernel, "launches");
    effort->loaded_bytes += bytes;
    if (count_at(kernel, effort->counted ? "working_threads" : "threads") >= FEWEST_THREADS)
        effort->parallel_bytes += bytes;
    effort->read_bytes += bytes - count_at(kernel, "atomic_bytes");
    effort->operations += count_at(kernel, "operations");
    effort->copies += count_at(kernel, "copies");
    effort->serial_operations += count_at(kernel, "serial_operations");
    effort->steps += count_at(kernel, "steps");
}

Effort *efforts_in_case(const Trace *trace, int index, uint64_t assumed_bytes) {
    Effort *efforts = allocate((size_t)trace->ranks, sizeof *efforts);
    for (int rank = 0; rank < trace->ranks; rank++) {
        json_t *kernels = trace_kernel_events(trace, rank, index);
        for (size_t i = 0; i < json_array_size(kernels); i++)
            add_kernel(&efforts[rank], json_array_get(kernels, i), assumed_bytes);
        json_decref(kernels);
    }
    return efforts;
}

Effort efforts_total(const Effort *efforts, int ranks) {
    Effort total = {0};
    for (const Effort *one = efforts; one < efforts + ranks; one++) {
        total.counted |= one->counted;
        total.launches += one->launches;
        total.loaded_bytes += one->loaded_bytes;
        total.read_bytes += one->read_bytes;
        total.parallel_bytes += one->parallel_bytes;
        total.operations += one->operations;
        total.copies += one->copies;
        total.serial_operations += one->serial_operations;
        total.steps += one->steps;
    }
    return total;
}

static int by_spelling(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *kernels_in_case(const Trace *trace, int index) {
    json_t *kernels = json_array();
    trace_sum_kernels(trace, index, kernels);
    Words names = {0};
    for (size_t i = 0; i < json_array_size(kernels); i++)
        WORDS_ADD(&names, text_at(json_array_get(kernels, i), "name"));
    if (names.count) qsort(names.items, names.count, sizeof *names.items, by_spelling);
    const char *text = join_lines(&names, "\n");
    free(names.items);
    json_decref(kernels);
    return text;
}
