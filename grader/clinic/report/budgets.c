#include "clinic/report/budgets.h"

#include "base/phrase.h"
#include "clinic/report/annotated.h"
#include "clinic/report/scorecard.h"
#include "clinic/report/terminal.h"
#include "clinic/report/timeline.h"

#include <stdlib.h>

enum { RESULT_WIDTH = 8, MEASURE_WIDTH = 38 };

const char *spending_points(const Spending *spending) {
    int points = spending->budget->points;
    return points ? format_text("%d / %d", spending->score, points) : "guard";
}

const char *tuning_standing(const Tuning *tuning) {
    if (tuning->spendings.count == 0) return "Speed counts only once every case passes.";
    if (!tuning->leading) return "Every budget is met.";
    return tuning->leading->points ? "The code is right. Now work on the first budget that it misses."
                                   : "The code is right, but no points count while it is over a guard.";
}

static void print_spendings(FILE *stream, const Tuning *tuning) {
    const LabCase *shown = NULL;
    for (size_t i = 0; i < tuning->spendings.count; i++) {
        const Spending *spending = &tuning->spendings.items[i];
        const char *title = format_text("%s, on %s", spending->lab_case->name,
                                        counted((uint64_t)spending->lab_case->ranks, "rank").text);
        if (!shown)
            fprintf(stream, "%-*s %13s %13s %9s\n", MEASURE_WIDTH + RESULT_WIDTH, title, "spent", "budget",
                    "points");
        else if (spending->lab_case != shown)
            fprintf(stream, "%s\n", title);
        shown = spending->lab_case;
        fprintf(stream, "  %s%-4s%s  %-*s %13s %13s %9s\n",
                style(stream, spending->met ? STYLE_GOOD : STYLE_BAD), spending->met ? "met" : "OVER",
                style(stream, STYLE_PLAIN), MEASURE_WIDTH, spending->budget->measure->words,
                with_commas(spending->spent).text, with_commas((uint64_t)spending->budget->limit).text,
                spending_points(spending));
    }
    fputc('\n', stream);
}

const char *tuning_times(const Tuning *tuning) {
    const char *text = "";
    for (size_t i = 0; i < tuning->spendings.count; i++) {
        const Spending *spending = &tuning->spendings.items[i];
        Elapsed own = spending->elapsed, tuned = spending->lab_case->tuned;
        int times = spending->lab_case->settings.time.magnification;
        if (i && spending->lab_case == spending[-1].lab_case) continue;
        text = format_text("%s  %s%s: %s in kernels, %s in all%s\n", text, spending->lab_case->name,
                           times > 1 ? phrase(", as if %d times as large", times).text : "",
                           time_phrase(own.kernels).text, time_phrase(own.total).text,
                           tuned.total > 0
                               ? phrase(" (the tuned solution: %s and %s)", time_phrase(tuned.kernels).text,
                                        time_phrase(tuned.total).text)
                                     .text
                               : "");
    }
    return format_text("Modelled time:\n%s", text);
}

static const char *next_step(const Tuning *tuning) {
    bool from_make = getenv("CLINIC_FROM_MAKE");
    if (tuning->score == LAB_POINTS)
        return from_make
                   ? "With an NVIDIA GPU, see what it is worth: make bench BACKEND=gpu"
                   : "With an NVIDIA GPU, see what it is worth: `make bench BACKEND=gpu` in the lab's folder";
    return from_make
               ? "Stuck: make hint TUNE=1    The ideas: handouts/tuning.md    Everything: make tune ALL=1"
               : "Stuck: `make hint TUNE=1` in the lab's folder    The ideas: handouts/tuning.md    "
                 "Everything: --all";
}

void print_tuning(FILE *stream, const Tuning *tuning, bool in_full) {
    const Findings *findings = &tuning->verdict.findings;
    if (tuning->spendings.count == 0) {
        print_diagnosis(stream, &tuning->verdict, in_full);
    } else {
        for (size_t i = 0; i < findings->count && (i == 0 || in_full); i++) {
            print_finding(stream, &findings->items[i]);
            fputc('\n', stream);
        }
        if (in_full) print_profile(stream, &tuning->profile, &tuning->verdict.kernels);
        if (in_full) fputc('\n', stream);
        if (in_full) print_kernel_times(stream, &tuning->verdict.kernels);
        if (in_full) fputc('\n', stream);
        print_spendings(stream, tuning);
        fprintf(stream, "%s\n", tuning_times(tuning));
    }
    fprintf(stream, "%sTune score: %d / %d.%s %s\n%s\n",
            style(stream, tuning->score == LAB_POINTS ? STYLE_GOOD : STYLE_BOLD), tuning->score, LAB_POINTS,
            style(stream, STYLE_PLAIN), tuning_standing(tuning), next_step(tuning));
}
