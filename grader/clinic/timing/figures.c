#include "clinic/timing/figures.h"

#include "base/fields.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double seconds;
    const json_t *call;
} Ranked;

static int by_seconds(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* The call that comes at `place` when they are sorted by a field. */
static Ranked ranked_call(const json_t *result, const char *field, size_t place) {
    const json_t *calls = json_object_get(result, "calls");
    size_t count = json_array_size(calls);
    Ranked *sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (Ranked){number_at(json_array_get(calls, i), field), json_array_get(calls, i)};
    qsort(sorted, count, sizeof *sorted, by_seconds);
    Ranked chosen = sorted[place];
    free(sorted);
    return chosen;
}

static size_t call_count(const json_t *result) { return json_array_size(json_object_get(result, "calls")); }

Spread spread_of(const json_t *result, const char *field) {
    size_t count = call_count(result);
    return (Spread){(ranked_call(result, field, (count - 1) / 2).seconds +
                     ranked_call(result, field, count / 2).seconds) /
                        2,
                    ranked_call(result, field, 0).seconds, ranked_call(result, field, count - 1).seconds};
}

json_t *speed_figures(const char *code, const json_t *result, const json_t *library, const json_t *peak) {
    Spread seconds = spread_of(result, "kernels");
    double bytes = number_at(result, "bytes") / seconds.median,
           flops = number_at(result, "flops") / seconds.median;
    double of_memory = bytes / number_at(peak, "bytes_per_second"),
           of_arithmetic = flops / number_at(peak, text_at(result, "precision"));
    const json_t *median_call = ranked_call(result, "kernels", call_count(result) / 2).call;
    return json_pack(
        "{ss sI s{sf sf sf} sf sf sf sf sf ss sO}", "code", code, "calls", (json_int_t)call_count(result),
        "kernel_seconds", "median", seconds.median, "least", seconds.least, "most", seconds.most,
        "whole_seconds", spread_of(result, "whole").median, "bytes_per_second", bytes, "flops_per_second",
        flops, "ratio", spread_of(library, "kernels").median / seconds.median, "share_of_peak",
        fmax(of_memory, of_arithmetic), "bound", of_memory >= of_arithmetic ? "memory" : "arithmetic",
        "by_kernel", json_object_get(median_call, "by_kernel"));
}

json_t *time_figures(const char *code, const json_t *result, int ranks) {
    Ranked whole = ranked_call(result, "whole", call_count(result) / 2);
    double kernels = number_at(whole.call, "kernels"), copies = number_at(whole.call, "copies"),
           mpi = number_at(whole.call, "mpi");
    return json_pack("{ss ss si sf sf sf sf sf}", "code", code, "size", text_at(result, "size"), "ranks",
                     ranks, "whole", whole.seconds, "kernels", kernels, "copies", copies, "mpi", mpi, "rest",
                     fmax(whole.seconds - kernels - copies - mpi, 0));
}
