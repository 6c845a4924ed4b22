#include "clinic/timing/tables.h"

#include "base/fields.h"
#include "clinic/report/terminal.h"

#include <string.h>

static const double milli = 1e-3, giga = 1e9, tera = 1e12;
/* The peaks are measured too, so a little more than all of one proves nothing. */
static const double suspicious_share = 1.1;

void print_card(FILE *stream, const json_t *report) {
    const json_t *peak = json_object_get(report, "peak");
    fprintf(stream,
            "%s, %s, seed %.0f\nMeasured peaks: %.0f GB/s; without tensor cores, %.3g TFLOP/s in fp32 and "
            "%.3g in fp64; with wmma, %.3g in fp16\n",
            text_at(report, "card"), text_at(report, "toolkit"), number_at(report, "seed"),
            number_at(peak, "bytes_per_second") / giga, number_at(peak, "fp32") / tera,
            number_at(peak, "fp64") / tera, number_at(peak, "fp16") / tera);
    if (number_at(report, "devices") == 1) fputs("There is one GPU, so ranks take turns on it.\n", stream);
}

static void print_kernels(FILE *stream, json_t *by_kernel) {
    const char *name = NULL;
    const json_t *kernel = NULL;
    if (json_object_size(by_kernel) < 2) return;
    json_object_foreach(by_kernel, name, kernel)
        fprintf(stream, "    %-23.23s %10.3f  in %.0f\n", name, number_at(kernel, "seconds") / milli,
                number_at(kernel, "launches"));
}

static void print_entry(FILE *stream, const json_t *entry) {
    const json_t *seconds = json_object_get(entry, "kernel_seconds");
    double spread = (number_at(seconds, "most") - number_at(seconds, "least")) / number_at(seconds, "median");
    bool memory = strcmp(text_at(entry, "bound"), "memory") == 0, several = number_at(entry, "calls") > 1;
    fprintf(stream, "  %-25s %10.3f %7s %5.0f %8.4g %-7s %6.1f%% %s%7.3fx%s %9.1f\n", text_at(entry, "code"),
            number_at(seconds, "median") / milli, several ? format_text("%.1f%%", 100 * spread) : "-",
            number_at(entry, "calls"),
            memory ? number_at(entry, "bytes_per_second") / giga
                   : number_at(entry, "flops_per_second") / tera,
            memory ? "GB/s" : "TFLOP/s", 100 * number_at(entry, "share_of_peak"), style(stream, STYLE_BOLD),
            number_at(entry, "ratio"), style(stream, STYLE_PLAIN), number_at(entry, "whole_seconds") / milli);
    print_kernels(stream, json_object_get(entry, "by_kernel"));
    if (number_at(entry, "share_of_peak") > suspicious_share)
        fputs("    Above the peak: it uses tensor cores, reuses data between steps, or leaves work to the "
              "CPU.\n",
              stream);
}

static void print_workload(FILE *stream, const char *lab, const json_t *workload) {
    fprintf(stream, "\n%s%s%s: %s, against %s\n", style(stream, STYLE_BOLD), lab, style(stream, STYLE_PLAIN),
            text_at(workload, "size"), text_at(workload, "library"));
    if (strcmp(text_at(workload, "reduced_for"), "memory") == 0)
        fputs("  (smaller than usual, to fit in this machine's memory)\n", stream);
    if (strcmp(text_at(workload, "reduced_for"), "time") == 0)
        fputs("  (smaller, for the code that took too long at the size above)\n", stream);
    fprintf(stream, "  %-25s %10s %7s %5s %16s %7s %8s %9s\n", "code", "kernels ms", "spread", "calls",
            "rate       ", "of peak", "ratio", "whole ms");
    const json_t *entries = json_object_get(workload, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) print_entry(stream, json_array_get(entries, i));
}

static void print_by_ranks(FILE *stream, const json_t *rows) {
    static const char *const parts[] = {"whole", "kernels", "copies", "mpi", "rest"};
    if (json_array_size(rows) == 0) return;
    fprintf(stream, "\n  Where a rank's time goes, in ms: %s\n  %-8s %5s",
            text_at(json_array_get(rows, 0), "size"), "code", "ranks");
    for (size_t part = 0; part < COUNT_OF(parts); part++) fprintf(stream, " %9s", parts[part]);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        fprintf(stream, "\n  %-8s %5.0f", text_at(row, "code"), number_at(row, "ranks"));
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            fprintf(stream, " %9.2f", number_at(row, parts[part]) / milli);
    }
    fputc('\n', stream);
}

void print_lab_speed(FILE *stream, const json_t *lab) {
    const json_t *workloads = json_object_get(lab, "workloads"), *problem = NULL;
    const char *code = NULL;
    for (size_t i = 0; i < json_array_size(workloads); i++)
        print_workload(stream, text_at(lab, "lab"), json_array_get(workloads, i));
    print_by_ranks(stream, json_object_get(lab, "by_ranks"));
    json_object_foreach(json_object_get(lab, "problems"), code, problem) {
        fprintf(stream, "\n%sNo ratio for %s:%s ", style(stream, STYLE_BAD), code,
                style(stream, STYLE_PLAIN));
        print_untrusted(stream, json_string_value(problem));
        fputs("\nIn the lab's folder, `make check` points at a faulty line, and `make tune` at a slow one.\n",
              stream);
    }
}

static const char *ratio_of(const json_t *workload, const char *code) {
    const json_t *entries = json_object_get(workload, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (strcmp(text_at(json_array_get(entries, i), "code"), code) == 0)
            return format_text("%.3fx", number_at(json_array_get(entries, i), "ratio"));
    return "-";
}

void print_ratios(FILE *stream, const json_t *report) {
    const json_t *labs = json_object_get(report, "labs");
    fprintf(stream, "\n%-19s %7s %7s  %s\n", "Against the library", "yours", "tuned", "size");
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const json_t *lab = json_array_get(labs, i), *workloads = json_object_get(lab, "workloads");
        for (size_t j = 0; j < json_array_size(workloads); j++) {
            const json_t *workload = json_array_get(workloads, j);
            fprintf(stream, "%-19s %7s %7s  %s\n", text_at(lab, "lab"), ratio_of(workload, "yours"),
                    ratio_of(workload, "tuned"), text_at(workload, "size"));
        }
    }
}
