#include "clinic/judge/effort.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void add_kernel(Effort *effort, const KernelCosts *kernel, uint64_t assumed_bytes) {
    effort->counted = kernel->simulated;
    uint64_t bytes = kernel->simulated ? kernel->loaded_bytes : assumed_bytes;
    effort->launches += kernel->launches;
    effort->loaded_bytes += bytes;
    if ((kernel->simulated ? kernel->working_threads : kernel->threads) >= FEWEST_THREADS)
        effort->parallel_bytes += bytes;
    effort->read_bytes += bytes - kernel->atomic_bytes;
    effort->operations += kernel->operations;
    effort->copies += kernel->copies;
    effort->serial_operations += kernel->serial_operations;
    if (kernel->longest_stretch > effort->longest_stretch) effort->longest_stretch = kernel->longest_stretch;
    effort->repeated_bytes += kernel->repeated_bytes;
    effort->steps += kernel->steps;
}

Effort *efforts_in_case(const Trace *trace, int index, uint64_t assumed_bytes) {
    Effort *efforts = allocate((size_t)trace->ranks, sizeof *efforts);
    for (int rank = 0; rank < trace->ranks; rank++) {
        Kernels kernels = {0};
        trace_add_rank_kernels(trace, rank, index, &kernels);
        for (size_t i = 0; i < kernels.count; i++)
            add_kernel(&efforts[rank], &kernels.items[i], assumed_bytes);
        free(kernels.items);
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
    Kernels kernels = {0};
    trace_sum_kernels(trace, index, &kernels);
    Words names = {0};
    for (size_t i = 0; i < kernels.count; i++) WORDS_ADD(&names, kernels.items[i].name);
    if (names.count) qsort(names.items, names.count, sizeof *names.items, by_spelling);
    const char *text = join_lines(&names, "\n");
    free(names.items);
    free(kernels.items);
    return text;
}

bool kernels_are_among(const char *some, const char *all) {
    char *rest = format_text("%s", some), *lines = format_text("\n%s", all);
    for (const char *name; (name = next_line(&rest));)
        if (!strstr(lines, format_text("\n%s\n", name))) return false;
    return true;
}
