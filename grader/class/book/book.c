#include "class/book/book.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "system/files.h"
#include "system/trouble.h"

#include <stdlib.h>
#include <string.h>

static int compare_people(const void *a, const void *b) {
    return strverscmp(((const Person *)a)->id, ((const Person *)b)->id);
}

static void list_people(Book *book, const Download *download) {
    json_t *taken = json_object();
    for (size_t i = 0; i < download->students.count; i++) {
        const Student *student = &download->students.items[i];
        LIST_ADD(book->people, (Person){.id = student->id, .name = student->name, .student = student});
        json_object_set_new(taken, student->id, json_true());
    }
    for (size_t i = 0; book->roster && i < book->roster->people.count; i++) {
        const Enrolled *enrolled = &book->roster->people.items[i];
        if (enrolled->student) {
            Person *person = &book->people.items[enrolled->student - download->students.items];
            person->enrolled = enrolled;
            /* A name that was not saved as UTF-8 has lost its accents. */
            if (*enrolled->name && !(*person->name && strchr(enrolled->name, '?')))
                person->name = enrolled->name;
            continue;
        }
        const char *id = enrolled->id;
        if (json_object_get(taken, id))
            id = format_text("%s (roster line %zu)", id, book->roster->sheet.rows.items[enrolled->row].line);
        json_object_set_new(taken, id, json_true());
        LIST_ADD(book->people, (Person){.id = id, .name = enrolled->name, .enrolled = enrolled});
    }
    if (book->people.count > 1) qsort(book->people.items, book->people.count, sizeof(Person), compare_people);
}

static Choice choose(const Book *book, const Course *course, const CourseLab *lab, const Person *person,
                     bool on_time_only) {
    Student student = {0};
    for (size_t i = 0; person->student && i < person->student->sent.count; i++) {
        Sent sent = person->student->sent.items[i];
        sent.arrival = arrival_of(&book->policy, person->enrolled, &sent);
        if (!on_time_only || lateness_of(&book->policy, person->enrolled, sent.arrival).days == 0)
            LIST_ADD(student.sent, sent);
    }
    Choice choice = choose_files(course, lab, &student);
    free(student.sent.items);
    return choice;
}

static Attempt attempt_from(const Book *book, const Person *person, const Choice *choice) {
    return (Attempt){.checks.source =
                         choice->files.count ? plan_keep_source(book->plan, &choice->files) : NULL,
                     .lateness = lateness_of(&book->policy, person->enrolled, choice->arrival),
                     .problem = choice->problem,
                     .note = choice->note,
                     .diagnosis = choice->diagnosis};
}

/* Most platforms hand out only the latest attempt, so each that we have seen, with its time, is remembered.
 */
static void remember(json_t *seen, const Attempt *attempt, Arrival arrival) {
    if (!attempt->checks.source || (!arrival.time && arrival.flag == FLAG_NONE)) return;
    json_t *record =
        json_pack("{ss sI si ss?}", "source", attempt->checks.source, "time", (json_int_t)arrival.time,
                  "flag", (int)arrival.flag, "diagnosis", attempt->diagnosis);
    for (size_t i = json_array_size(seen); i-- > 0;)
        if (json_equal(json_array_get(seen, i), record)) json_array_remove(seen, i);
    json_array_append_new(seen, record);
}

static Attempt recall_on_time(const Book *book, const Person *person, const json_t *seen) {
    for (size_t i = json_array_size(seen); i-- > 0;) {
        const json_t *record = json_array_get(seen, i);
        Arrival arrival = {(time_t)number_at(record, "time"), (int)number_at(record, "flag")};
        if (lateness_of(&book->policy, person->enrolled, arrival).days == 0)
            return (Attempt){.checks.source = text_at(record, "source"),
                             .diagnosis = json_string_value(json_object_get(record, "diagnosis"))};
    }
    return (Attempt){0};
}

static void enter_lab(Book *book, const Course *course, const CourseLab *lab, Person *person,
                      json_t *history) {
    const char *key = format_text("%s %s", lab->name, person->id);
    if (!json_object_get(history, key)) json_object_set_new(history, key, json_array());
    json_t *seen = json_object_get(history, key);
    Choice latest = choose(book, course, lab, person, false);
    Mark mark = {.latest = attempt_from(book, person, &latest)};
    if (mark.latest.lateness.days > 0) {
        Choice earlier = choose(book, course, lab, person, true);
        mark.on_time = attempt_from(book, person, &earlier);
        remember(seen, &mark.on_time, earlier.arrival);
        if (!mark.on_time.checks.source) mark.on_time = recall_on_time(book, person, seen);
    }
    remember(seen, &mark.latest, latest.arrival);
    for (size_t i = 0; i < book->exams.count; i++) {
        const Exam *exam = &book->exams.items[i];
        if (!same_text(exam->bench.lab, lab->name)) continue;
        if (mark.latest.checks.source)
            mark.latest.checks = exam_enter(book->plan, exam, mark.latest.checks.source);
        if (mark.on_time.checks.source)
            mark.on_time.checks = exam_enter(book->plan, exam, mark.on_time.checks.source);
        person->marks[i] = mark;
    }
}

void book_enter(Book *book, const Course *course, const Download *download) {
    const char *path = format_text("%s/attempts.json", book->plan->store);
    json_t *history = is_file(path) ? json_load_file(path, 0, NULL) : json_object();
    if (!json_is_object(history)) fail("%s is damaged. It lists the attempts in earlier downloads", path);
    list_people(book, download);
    for (Person *person = book->people.items; person < book->people.items + book->people.count; person++) {
        process_heed_interrupt();
        person->marks = allocate(book->exams.count, sizeof(Mark));
        for (size_t i = 0; i < course->count; i++)
            if (course->items[i].graded) enter_lab(book, course, &course->items[i], person, history);
    }
    save_json(path, history);
}

static void add_note(Mark *mark, const char *note, const char *public_note) {
    if (note) mark->notes = joined(mark->notes, "; ", note);
    if (public_note) mark->public_notes = joined(mark->public_notes, "; ", public_note);
}

static void tell_both(Mark *mark, const char *note) { add_note(mark, note, note); }

static Score score_of(const Book *book, const Exam *exam, const Attempt *attempt) {
    Score score = {.why = attempt->problem, .public_why = attempt->problem};
    if (attempt->checks.source) score = exam_score(book->plan, exam, &attempt->checks);
    score_free(&score);
    return score;
}

static void settle_work(const Book *book, const Exam *exam, Mark *mark) {
    Score latest = score_of(book, exam, &mark->latest), on_time = score_of(book, exam, &mark->on_time);
    double penalised = after_penalty(&book->policy, mark->latest.lateness, latest.score);
    if (!mark->latest.checks.source && !mark->latest.problem) tell_both(mark, "nothing sent");
    add_note(mark, latest.why, latest.public_why);
    tell_both(mark, mark->latest.lateness.note);
    mark->needs_attention = !latest.graded && latest.why;

    if (on_time.graded && (!latest.graded || on_time.score > penalised)) {
        tell_both(mark, latest.graded
                            ? format_text("the work sent on time counts, as the late work comes to %s",
                                          number_text(penalised))
                            : "the work sent on time counts");
        mark->counted = &mark->on_time;
        mark->has_value = true;
        mark->value = on_time.score;
        return;
    }
    if (mark->latest.checks.source) mark->counted = &mark->latest;
    tell_both(mark, mark->latest.note);
    if (mark->on_time.checks.source && !on_time.graded) {
        add_note(mark, format_text("the work sent on time may be better, and is %s", on_time.why),
                 "the work sent on time is not graded yet");
        mark->needs_attention = true;
    } else if (latest.graded) {
        if (penalised < latest.score)
            tell_both(mark, format_text("%s before the penalty", number_text(latest.score)));
        mark->has_value = true;
        mark->value = penalised;
    }
}

static void set_by_hand(Mark *mark, const json_t *hand) {
    const char *reason = text_at(hand, "reason");
    const char *note = mark->has_value ? format_text("set by hand, in place of %s", number_text(mark->value))
                                       : "set by hand";
    tell_both(mark, *reason ? format_text("%s: %s", note, reason) : note);
    mark->has_value = true;
    mark->needs_attention = false;
    mark->value = number_at(hand, "mark");
}

void book_settle(Book *book, const json_t *hand_marks) {
    for (Person *person = book->people.items; person < book->people.items + book->people.count; person++)
        for (size_t i = 0; i < book->exams.count; i++) {
            const json_t *hand =
                json_object_get(json_object_get(hand_marks, person->id), book->exams.items[i].name);
            settle_work(book, &book->exams.items[i], &person->marks[i]);
            if (hand) set_by_hand(&person->marks[i], hand);
        }
}

const char *person_notes(const Book *book, const Person *person) {
    const char *notes = book->roster && !person->enrolled ? "fits no single row of the roster" : "";
    for (size_t i = 0; i < book->exams.count; i++) {
        const char *own = person->marks[i].notes;
        if (own)
            notes =
                joined(notes, "; ",
                       book->exams.count > 1 ? format_text("%s: %s", book->exams.items[i].name, own) : own);
    }
    return notes;
}

bool person_needs_attention(const Book *book, const Person *person) {
    bool needs = book->roster && !person->enrolled;
    for (size_t i = 0; i < book->exams.count; i++) needs |= person->marks[i].needs_attention;
    return needs;
}
