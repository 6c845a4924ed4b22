#include "clinic/report/scorecard.h"

#include "base/phrase.h"
#include "base/text.h"
#include "clinic/report/terminal.h"
#include "clinic/report/wrong_answer.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOTES_WITH_PLACE = 3,
    NOTES_WITHOUT_PLACE = 3,
    LINES_OF_CASES = 3,
    MOST_OTHERS = 2,
    WARNINGS_IN_FULL = 3
};

static void print_case(FILE *stream, const Verdict *verdict, size_t index, int name_width) {
    const LabCase *lab_case = &verdict->lab->cases.items[index];
    const CaseVerdict *result = &verdict->cases[index];
    fprintf(stream, "  %s%s%s  %-*s  %s", style(stream, result->passed ? STYLE_GOOD : STYLE_BAD),
            result->passed ? "pass" : "FAIL", style(stream, STYLE_PLAIN), name_width, lab_case->name,
            counted((uint64_t)lab_case->ranks, "rank").text);
    if (!result->passed) fputs(lab_case->ranks == 1 ? "   " : "  ", stream);
    if (!result->ran) fputs(verdict_reason(verdict, index), stream);
    if (result->findings.count > 0) {
        const Finding *first = &result->findings.items[0];
        fputs(finding_kind_name(first->kind), stream);
        if (first->place.line > 0) fprintf(stream, " at line %d", first->place.line);
        if (first->kind != KIND_METHOD) fprintf(stream, " (case %d)", lab_case->number + 1);
    }
    fputc('\n', stream);
}

static void print_cases(FILE *stream, const Verdict *verdict) {
    const Lab *lab = verdict->lab;
    size_t width = 0;
    for (size_t i = 0; i < lab->cases.count; i++)
        if (strlen(lab->cases.items[i].name) > width) width = strlen(lab->cases.items[i].name);
    for (size_t i = 0; i < lab->cases.count; i++) print_case(stream, verdict, i, (int)width);
    fputc('\n', stream);
}

/* The names of the cases that passed, or of those that did not, run together on a few lines. */
static void print_case_names(FILE *stream, const Verdict *verdict, bool passed) {
    int column = 0, lines = 1, left_out = 0;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        if (verdict->cases[i].passed != passed) continue;
        const LabCase *lab_case = &verdict->lab->cases.items[i];
        const char *name = lab_case->ranks == 1
                               ? lab_case->name
                               : format_text("%s (%d ranks)", lab_case->name, lab_case->ranks);
        size_t room = PROSE_WIDTH - (lines == LINES_OF_CASES ? strlen("; and 99 more") : strlen(";"));
        bool fits = (size_t)column + strlen("; ") + strlen(name) <= room;
        if (left_out || (!fits && lines == LINES_OF_CASES)) {
            left_out++;
        } else if (column == 0) {
            fprintf(stream, "%s%s%s", style(stream, passed ? STYLE_GOOD : STYLE_BAD),
                    passed ? "pass" : "FAIL", style(stream, STYLE_PLAIN));
            column = (int)strlen("pass") + fprintf(stream, "  %s", name);
        } else if (fits) {
            column += fprintf(stream, "; %s", name);
        } else {
            fputs(";\n", stream);
            column = fprintf(stream, "      %s", name);
            lines++;
        }
    }
    if (left_out) fprintf(stream, "; and %d more", left_out);
    if (column) fputc('\n', stream);
}

static void print_first_finding(FILE *stream, const Verdict *verdict, bool in_full) {
    const Finding *first = &verdict->findings.items[0];
    Finding shown = *first;
    int with_place = 0, without_place = 0;
    shown.related_count = 0;
    for (const Related *note = first->related; note < first->related + first->related_count; note++)
        if (in_full ||
            (note->place.file ? with_place++ < NOTES_WITH_PLACE : without_place++ < NOTES_WITHOUT_PLACE))
            shown.related[shown.related_count++] = *note;
    *shown.idea = '\0'; /* it comes after the evidence */
    print_finding(stream, &shown);
    if (first->kind == KIND_WRONG_ANSWER) print_untrusted(stream, describe_wrong_answer(verdict));
    if (*first->idea) print_prose(stream, first->idea);
}

static void print_other_findings(FILE *stream, const Findings *findings, bool in_full) {
    for (size_t i = 1; i < findings->count && (in_full || i <= MOST_OTHERS); i++) {
        const Finding *other = &findings->items[i];
        if (in_full) {
            fputc('\n', stream);
            print_finding(stream, other);
            continue;
        }
        fprintf(stream, "%s%s", i == 1 ? "\nAlso found: " : ", ", finding_kind_name(other->kind));
        if (other->place.line > 0) fprintf(stream, " at line %d", other->place.line);
    }
    if (in_full || findings->count == 1) return;
    if (findings->count > 1 + MOST_OTHERS)
        fprintf(stream, ", and %zu more", findings->count - 1 - MOST_OTHERS);
    fputc('\n', stream);
}

/* Beside an error they take a line each, so that the error still fits the screen. */
static void print_warnings(FILE *stream, const Verdict *verdict, bool in_full) {
    const Findings *warnings = &verdict->warnings;
    if (!warnings->count || !verdict->built) return;
    if (in_full || !verdict->findings.count) {
        print_findings(stream, warnings, in_full ? warnings->count : WARNINGS_IN_FULL);
        fputs("Warnings cost no marks.\n\n", stream);
        return;
    }
    for (size_t i = 0; i < warnings->count && i < MOST_OTHERS; i++)
        print_headline(stream, &warnings->items[i]);
}

static const char *path_from_here(const char *path) {
    const char *inside = path_within(path, real_path("."));
    return same_text(path, real_path(".")) ? "." : inside && strchr(inside, '/') ? inside : path;
}

static const char *case_command(const Verdict *verdict) {
    const char *choice = verdict->lead.choice, *gpu = verdict->backend == BACKEND_GPU ? "gpu" : NULL;
    if (getenv("CLINIC_FROM_MAKE"))
        return format_text("make check CASE=%s SEED=%u%s", choice, verdict->seed, gpu ? " BACKEND=gpu" : "");
    const char *source = folder_of(verdict->lab->student_files.items[0]);
    return format_text("%s check %s%s%s --case %s --seed %u%s", program_invocation_name,
                       shell_word(path_from_here(verdict->lab->folder)),
                       same_text(source, verdict->lab->folder) ? "" : " --source ",
                       same_text(source, verdict->lab->folder) ? "" : shell_word(path_from_here(source)),
                       choice, verdict->seed, gpu ? " --backend gpu" : "");
}

static void print_next_step(FILE *stream, const Verdict *verdict) {
    const char *kind = finding_kind_name(verdict->findings.items[0].kind);
    if (getenv("CLINIC_FROM_MAKE"))
        fprintf(stream,
                "Fix the error at the top, then run `make check` again.\n"
                "Stuck: make hint    The idea: make explain KIND=%s    Everything: make check ALL=1\n",
                kind);
    else
        fprintf(stream,
                "Fix the error at the top, then check again. --all shows everything.\n"
                "Stuck: %s    The idea: %s explain %s\n",
                is_file(format_text("%s/../../common/lab.mk", verdict->lab->folder))
                    ? "`make hint` in the lab's folder"
                    : "`hint` in place of `check`",
                program_invocation_name, kind);
    if (verdict->lead.choice) fprintf(stream, "This case alone: %s\n", case_command(verdict));
}

void print_diagnosis(FILE *stream, const Verdict *verdict, bool in_full) {
    if (!verdict->findings.count) print_warnings(stream, verdict, in_full);
    if (verdict->findings.count > 0) {
        print_first_finding(stream, verdict, in_full);
        print_other_findings(stream, &verdict->findings, in_full);
        if (!in_full) print_warnings(stream, verdict, false);
        fputc('\n', stream);
        if (in_full) print_warnings(stream, verdict, true);
    }
    if (verdict->built && (in_full || verdict->findings.count == 0)) {
        print_cases(stream, verdict);
    } else if (verdict->built) {
        print_case_names(stream, verdict, true);
        print_case_names(stream, verdict, false);
        fputc('\n', stream);
    }
}

void print_scorecard(FILE *stream, const Verdict *verdict, bool in_full) {
    bool cured = verdict->score == LAB_POINTS;
    print_diagnosis(stream, verdict, in_full);
    fprintf(stream, "%sScore: %d / %d.%s ", style(stream, cured ? STYLE_GOOD : STYLE_BOLD), verdict->score,
            LAB_POINTS, style(stream, STYLE_PLAIN));
    if (verdict->findings.count > 0)
        print_next_step(stream, verdict);
    else if (getenv("CLINIC_FROM_MAKE"))
        fprintf(stream, "Cured. %sFor the next lab: make -C ../.. check\n",
                verdict->lab->manifest.tune_cases.count ? "To make it fast: make tune    " : "");
    else
        fputs("Cured.\n", stream);
}

static void print_ways_in(FILE *stream, const Finding *first) {
    bool from_make = getenv("CLINIC_FROM_MAKE");
    const char *rank = first->rank ? format_text(from_make ? " RANK=%d" : " --rank %d", first->rank) : "";
    if (first->thread_count)
        fprintf(stream, "To follow that thread, add %s%" PRId64 ",%d%s\n",
                from_make ? "THREAD=" : "--thread ", first->threads[0].block, first->threads[0].thread, rank);
    fprintf(stream, "For gdb on the host code, %s\n",
            from_make ? "put `make debug` in place of `make check`" : "add --debug");
}

void print_case_verdict(FILE *stream, const Verdict *verdict, bool says_next) {
    print_warnings(stream, verdict, true);
    if (verdict->findings.count) {
        print_first_finding(stream, verdict, true);
        print_other_findings(stream, &verdict->findings, true);
        fputc('\n', stream);
    }
    if (!verdict->built) return;
    bool passed = verdict->cases[0].passed;
    fprintf(stream, "%sThis case %s.%s%s\n", style(stream, passed ? STYLE_GOOD : STYLE_BAD),
            passed ? "passes" : "fails", style(stream, STYLE_PLAIN),
            passed ? " Only a whole check judges the method." : "");
    if (!passed && says_next) print_ways_in(stream, verdict->findings.items);
}
