#include "class/command/summary.h"

#include "base/phrase.h"
#include "base/text.h"
#include "class/basics/text.h"
#include "class/intake/layout.h"
#include "class/pages/feedback.h"
#include "clinic/judge/lab.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <string.h>

enum { MOST_LISTED = 20, LONGEST_LINE = 300 };

static void print_line(const char *label, const char *text) {
    print_untrusted(stdout, format_text("  %s: ", label));
    print_untrusted(stdout, format_text("%.*s\n", (int)strnlen(text, LONGEST_LINE), text));
}

void announce_download(const Download *download, const char *path) {
    if (download->students.count == 0)
        fail("%s holds no submissions. It should be a platform's download, or have a folder or an archive "
             "for each student. For one student's files, add --student ID",
             path);
    printf("%s sent work (%s).\n", counted(download->students.count, "student").text,
           layout_name(download->layout));
    for (size_t i = 0; i < download->strays.count && i < MOST_LISTED; i++)
        print_line("left out, as it belongs to no student", download->strays.items[i]);
    if (download->strays.count > MOST_LISTED)
        printf("  and %zu more\n", download->strays.count - MOST_LISTED);
}

static void warn_of_unused_marks(const Book *book, const Amendments *amendments) {
    Words earlier_exams = exams_in(&amendments->last);
    const char *student = NULL, *exam = NULL;
    json_t *own = NULL, *mark = NULL;
    json_object_foreach(amendments->marks, student, own) {
        bool is_here = people_has_id(&book->people, student);
        json_object_foreach(own, exam, mark) {
            bool is_graded = words_hold(&earlier_exams, exam);
            for (size_t i = 0; i < book->exams.count; i++)
                is_graded |= same_text(book->exams.items[i].name, exam);
            if (!is_here || !is_graded)
                print_line("marks.csv has a mark that this run has no place for",
                           format_text("%s, %s", student, exam));
        }
    }
}

static void warn_of_unknown_times(const Book *book) {
    size_t untimed = 0, timed = 0;
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        bool unknown = false;
        for (size_t i = 0; i < book->exams.count; i++) {
            const MarkedAttempt *latest = &person->marks[i].latest;
            unknown |= latest->checks.source && latest->lateness.unknown;
            timed += latest->lateness.days > 0;
        }
        untimed += unknown;
    }
    if (untimed)
        printf(
            "Nothing says when %zu of the students handed in, so they count as on time. Give a roster with a "
            "\"Submitted\" column, or --file-times.\n",
            untimed);
    if (book->policy.penalty > 0 && !book->policy.deadline && !timed)
        puts("There is no --deadline, and the download marks nobody as late, so no penalty was taken.");
}

static void print_person(const Book *book, const Person *person) {
    for (size_t i = 0; i < book->exams.count; i++)
        print_line(format_text("%s, %s", person->id, book->exams.items[i].name),
                   person->marks[i].has_value ? number_text(person->marks[i].value) : "no mark");
    if (*person_notes(book, person)) print_line("notes", person_notes(book, person));
}

static void print_targets(const Book *book, const Target *targets, const char *out) {
    const Roster *roster = book->roster;
    printf("  To upload: %s/upload.csv\n", out);
    for (size_t i = 0; i < book->exams.count; i++) {
        if (targets[i].column == NO_COLUMN) continue;
        const char *heading = sheet_cell(&roster->sheet, roster->sheet.header, targets[i].column);
        print_untrusted(stdout,
                        format_text("    %s is in \"%s\", out of %s\n", book->exams.items[i].name,
                                    *heading ? heading : book->exams.items[i].name,
                                    upload_grade(roster, &roster->people.items[0], targets[i], LAB_POINTS)));
    }
}

bool summarize(const Book *book, const Person *only, const Amendments *amendments, const Target *targets,
               const char *out) {
    size_t marked = 0, open = 0;
    const char *absent = NULL;
    bool has_unmatched = false;
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        bool has_mark = false;
        for (size_t i = 0; i < book->exams.count; i++) has_mark |= person->marks[i].has_value;
        marked += has_mark;
        has_unmatched |= person->doubt && !person->enrolled;
        if (person_sent_nothing(book, person))
            absent = joined(absent, "; ", *person->name ? person->name : person->id);
        if (only || !person_needs_attention(book, person)) continue;
        if (open++ == 0) puts("For you to decide:");
        if (open <= MOST_LISTED) print_line(person->id, person_notes(book, person));
    }
    if (open > MOST_LISTED) printf("  and %zu more, on the class page\n", open - MOST_LISTED);
    if (only) print_person(book, only);
    if (absent && !only)
        print_untrusted(
            stdout, format_text("Sent nothing%s: %s\n",
                                has_unmatched ? ", unless theirs is the work that fits no row" : "", absent));
    for (size_t i = 0; i < amendments->remarks.count; i++)
        print_untrusted(stdout, format_text("%s.\n", amendments->remarks.items[i]));
    warn_of_unused_marks(book, amendments);
    warn_of_unknown_times(book);
    printf("%zu of %zu students have a mark.\n  Grades: %s/grades.csv\n  The class: %s/index.html\n  To hand "
           "back: %s/reports/\n",
           marked, book->people.count, out, out, out);
    static const char *const further[][2] = {{"To mark the diagnoses, or comment", "diagnoses.csv"},
                                             {"Feedback for Moodle", MOODLE_FEEDBACK},
                                             {"Feedback for Canvas", CANVAS_FEEDBACK}};
    for (size_t i = 0; i < COUNT_OF(further); i++)
        if (is_file(format_text("%s/%s", out, further[i][1])))
            printf("  %s: %s/%s\n", further[i][0], out, further[i][1]);
    if (targets) print_targets(book, targets, out);
    if (!book->roster && is_file(format_text("%s/upload.csv", out)))
        puts("upload.csv is from an earlier run. Give --roster to bring it up to date.");
    return only ? !person_needs_attention(book, only) : open == 0;
}
