#include "clinic/report/annotated.h"

#include "base/fields.h"
#include "base/phrase.h"
#include "clinic/judge/remarks.h"
#include "clinic/report/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KERNEL_LINES = 10, LEAST_PERCENT = 2, LINES_EXPLAINED = 3, MOST_HOST_LINES = 4, NAME_WIDTH = 20 };

/* A rough model, used only to rank lines: about how many instructions could issue in the time of each. */
static const struct {
    CounterSet counters;
    uint64_t weight;
    const char *(*remark)(const LineCosts *line);
} prices[] = {
    {SECTOR_COUNTERS, 4, remark_on_sectors},
    {COUNTER(SHARED_WAVEFRONTS), 4, remark_on_banks},
    {COUNTER(GLOBAL_ATOMICS) | COUNTER(SHARED_ATOMICS), 16, remark_on_atomics},
    {COUNTER(BARRIERS), 4, remark_on_barriers},
    {COUNTER(INSTRUCTIONS), 1, remark_on_instructions},
};

static uint64_t price_of(const Counts *counts, size_t kind) {
    return prices[kind].weight * counts_sum(counts, prices[kind].counters);
}

static uint64_t modelled_cost(const Counts *counts) {
    uint64_t cost = 0;
    for (size_t kind = 0; kind < COUNT_OF(prices); kind++) cost += price_of(counts, kind);
    return cost;
}

static void print_kernels(FILE *stream, const Kernels *kernels) {
    static const char row[] = " %8s %10s %11s %10s %9s %9s %12s %5s\n";
    fprintf(stream, "%s%-*s", style(stream, STYLE_BOLD), NAME_WIDTH, "kernel");
    fprintf(stream, row, "launches", "requests", "sectors", "conflicts", "atomics", "barriers",
            "instructions", "lanes");
    fputs(style(stream, STYLE_PLAIN), stream);
    for (size_t i = 0; i < kernels->count; i++) {
        const KernelCosts *kernel = &kernels->items[i];
        Counts counts = kernel->counts;
        uint64_t instructions = counts.of[COUNT_INSTRUCTIONS];
        print_untrusted(stream, format_text("%-*.*s", NAME_WIDTH, NAME_WIDTH, kernel->name));
        fprintf(stream, row, with_commas(kernel->launches).text,
                with_commas(counts_sum(&counts, REQUEST_COUNTERS)).text,
                with_commas(counts_sum(&counts, SECTOR_COUNTERS)).text,
                with_commas(counts.of[COUNT_BANK_CONFLICTS]).text,
                with_commas(counts.of[COUNT_GLOBAL_ATOMICS] + counts.of[COUNT_SHARED_ATOMICS]).text,
                with_commas(counts.of[COUNT_BARRIERS]).text, with_commas(instructions).text,
                instructions
                    ? format_text("%.1f", (double)counts.of[COUNT_ACTIVE_LANES] / (double)instructions)
                    : "");
    }
}

static void print_run(FILE *stream, const Counts *run) {
    fprintf(stream, "Copied: %s to the device, %s to the host, %s within the device\n",
            counted(run->of[COUNT_BYTES_TO_DEVICE], "byte").text,
            with_commas(run->of[COUNT_BYTES_TO_HOST]).text, with_commas(run->of[COUNT_BYTES_ON_DEVICE]).text);
    fprintf(stream, "MPI: %s, %s\n", counted(run->of[COUNT_MPI_MESSAGES], "message").text,
            counted(run->of[COUNT_MPI_BYTES], "byte").text);
}

/* How many lines spend more of these counters than this one; with none, how many have a higher cost. */
static size_t lines_above(const Profile *profile, const LineCosts *line, CounterSet counters) {
    size_t above = 0;
    for (const LineCosts *other = profile->lines.items; other < profile->lines.items + profile->lines.count;
         other++) {
        uint64_t its = counters ? counts_sum(&other->counts, counters) : modelled_cost(&other->counts),
                 own = counters ? counts_sum(&line->counts, counters) : modelled_cost(&line->counts);
        above += its > own || (its == own && other < line);
    }
    return above;
}

/* Waste is always told. A line with none is explained by its largest cost, if it is among the costliest. */
static void add_kernel_remarks(Words *remarks, const LineCosts *line, bool among_costliest) {
    if (line->global.cost > line->global.least) WORDS_ADD(remarks, remark_on_sectors(line));
    if (line->shared.cost > line->shared.least) WORDS_ADD(remarks, remark_on_banks(line));
    if (*remark_on_atomics(line)) WORDS_ADD(remarks, remark_on_atomics(line));
    bool mostly_idle =
        2 * line->counts.of[COUNT_ACTIVE_LANES] < WARP_LANES * line->counts.of[COUNT_INSTRUCTIONS];
    if (mostly_idle) WORDS_ADD(remarks, remark_on_instructions(line));
    if (remarks->count || !among_costliest) return;
    size_t largest = 0;
    for (size_t kind = 1; kind < COUNT_OF(prices); kind++)
        if (price_of(&line->counts, kind) > price_of(&line->counts, largest)) largest = kind;
    WORDS_ADD(remarks, prices[largest].remark(line));
}

static void add_host_remarks(Words *remarks, const Profile *profile, const LineCosts *line) {
    static const struct {
        CounterSet counters;
        const char *(*remark)(const LineCosts *line);
    } kinds[] = {{COUNTER(LONGEST_WARP), remark_on_launches},
                 {COUNTER(BYTES_TO_DEVICE) | COUNTER(BYTES_TO_HOST) | COUNTER(BYTES_ON_DEVICE) |
                      COUNTER(HOST_MEMORY_BYTES),
                  remark_on_copies},
                 {COUNTER(MPI_BYTES), remark_on_messages}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (counts_sum(&line->counts, kinds[i].counters) &&
            lines_above(profile, line, kinds[i].counters) < MOST_HOST_LINES)
            WORDS_ADD(remarks, kinds[i].remark(line));
}

static void print_line(FILE *stream, Place place, const char *share, const Words *remarks) {
    char *source = source_line(place);
    fprintf(stream, "%s%4s%s %5d | ", style(stream, STYLE_BOLD), share, style(stream, STYLE_PLAIN),
            place.line);
    print_untrusted(stream, source ? source : "");
    fputc('\n', stream);
    for (size_t i = 0; i < remarks->count; i++)
        fprintf(stream, "           | %.*s%s^ %s%s\n", source ? (int)strspn(source, " \t") : 0,
                source ? source : "", style(stream, STYLE_NOTE), remarks->items[i],
                style(stream, STYLE_PLAIN));
    free(source);
}

static void print_lines(FILE *stream, const Profile *profile) {
    Counts total = profile_total(profile);
    const char *file = "";
    for (const LineCosts *line = profile->lines.items; line < profile->lines.items + profile->lines.count;
         line++) {
        uint64_t cost = modelled_cost(&line->counts);
        size_t rank = lines_above(profile, line, 0);
        bool costly = cost && rank < MOST_KERNEL_LINES && 100 * cost >= LEAST_PERCENT * modelled_cost(&total);
        Words remarks = {0};
        if (costly) add_kernel_remarks(&remarks, line, rank < LINES_EXPLAINED);
        add_host_remarks(&remarks, profile, line);
        if (line->place.file && (costly || remarks.count)) {
            if (strcmp(file, line->place.file) != 0)
                print_untrusted(stream, format_text("\n%s\n", short_path(file = line->place.file)));
            print_line(stream, line->place,
                       costly ? format_text("%.0f%%", 100.0 * (double)cost / (double)modelled_cost(&total))
                              : "",
                       &remarks);
        }
        free(remarks.items);
    }
}

void print_profile(FILE *stream, const Profile *profile, const Kernels *kernels) {
    fputs("Profile, counted on the simulator and summed over the ranks\n\n", stream);
    if (kernels->count)
        print_kernels(stream, kernels);
    else
        fputs("No kernel ran.\n", stream);
    print_run(stream, &profile->run);
    print_lines(stream, profile);
    if (kernels->count)
        fputs(
            "\nA percentage is the line's share of the counts, and not of the time: see handouts/tuning.md\n",
            stream);
}
