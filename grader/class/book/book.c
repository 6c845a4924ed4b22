#include "class/book/book.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/by_hand.h"
#include "clinic/course/diagnosis.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

/* Those who are known only by a mark that is carried get a row too. */
void book_list_people(Book *book, const Students *senders) {
    book->people = people_list(book->roster, senders);
    json_t *aliases = people_aliases(&book->people), *carried = json_object(), *one = NULL;
    const char *id = NULL;
    json_object_foreach(book->carried, id, one) {
        json_object_set(carried, json_object_get(aliases, id) ? text_at(aliases, id) : id, one);
    }
    book->carried = carried;
    json_object_foreach(carried, id, one) {
        if (!people_has_id(&book->people, id))
            LIST_ADD(book->people,
                     (Person){.id = id,
                              .name = text_at(one, "name"),
                              .doubt = book->roster ? "fits no single row of the roster" : NULL});
    }
    people_sort(&book->people);
}

typedef struct {
    const Book *book;
    const Course *course;
    const CourseLab *lab;
    const Person *person;
} Entrant;

static bool is_for_entry(const Entrant *entry, const Claim *claim) {
    return claim->sender->labs.count == 0 || words_hold(&claim->sender->labs, entry->lab->name);
}

/* A file that the instructor gives in place of a student's is as late as their last upload was. */
static Arrival arrival_before(const Entrant *entry, const Claim *upload) {
    for (const Claim *claim = upload; claim-- > entry->person->work.items;) {
        const Sent *last = NULL;
        for (size_t i = 0; i < claim->sender->sent.count; i++)
            if (!last || claim->sender->sent.items[i].order > last->order)
                last = &claim->sender->sent.items[i];
        if (last && claim->sender->layout != LAYOUT_ONE_STUDENT && is_for_entry(entry, claim))
            return arrival_of(&entry->book->policy, claim, last);
    }
    return (Arrival){0};
}

static Choice choose_within(const Entrant *entry, const Claim *claim, bool on_time_only) {
    const LatePolicy *policy = &entry->book->policy;
    Arrival before =
        claim->sender->layout == LAYOUT_ONE_STUDENT ? arrival_before(entry, claim) : (Arrival){0};
    Student student = {0};
    for (size_t i = 0; i < claim->sender->sent.count; i++) {
        Sent sent = claim->sender->sent.items[i];
        sent.arrival = before.time || before.flag != FLAG_NONE ? before : arrival_of(policy, claim, &sent);
        if (!on_time_only || lateness_of(policy, entry->person->enrolled, sent.arrival).days == 0)
            LIST_ADD(student.sent, sent);
    }
    Choice choice = choose_files(entry->course, entry->lab, &student);
    free(student.sent.items);
    return choice;
}

static void add_to_note(Choice *choice, const char *note) { choice->note = joined(choice->note, "; ", note); }

static bool is_for_lab(const Choice *choice) {
    return choice->files.count > 0 || (choice->problem && !choice->is_absent);
}

static const char *gist_of(const Choice *choice) {
    return choice->problem ? choice->problem : hash_parcel(&choice->files);
}

/* As when a later download adds only a write-up to the files that an emailed one has replaced. */
static bool repeats_replaced_work(const Entrant *entry, const Claim *claim, const Choice *choice) {
    bool was_replaced = false;
    for (const Claim *earlier = claim;
         claim->sender->layout != LAYOUT_ONE_STUDENT && earlier-- > entry->person->work.items;) {
        if (!is_for_entry(entry, earlier)) continue;
        Choice its = choose_within(entry, earlier, false);
        if (earlier->sender->layout != claim->sender->layout)
            was_replaced |= is_for_lab(&its);
        else if (was_replaced || !same_text(gist_of(&its), gist_of(choice)))
            return same_text(gist_of(&its), gist_of(choice));
    }
    return false;
}

/* From the last download that has anything for this lab. One that has only other things is passed over. */
static Choice choose_latest(const Entrant *entry, const Claim **source) {
    const Claims *work = &entry->person->work;
    Choice chosen = {0};
    for (size_t i = work->count; i-- > 0;) {
        if (!is_for_entry(entry, &work->items[i])) continue;
        Choice choice = choose_within(entry, &work->items[i], false);
        if (repeats_replaced_work(entry, &work->items[i], &choice)) continue;
        if (is_for_lab(&choice) || (choice.problem && !chosen.problem)) {
            if (chosen.problem) add_to_note(&choice, format_text("later, %s", chosen.problem));
            chosen = choice;
            *source = &work->items[i];
        }
        if (is_for_lab(&choice)) break;
    }
    if (!*source) return chosen;
    const Student *sender = (*source)->sender;
    if ((*source)->team_is_known && (*source)->team)
        add_to_note(&chosen, format_text("the work of %s", (*source)->team));
    if (sender->layout == LAYOUT_ONE_STUDENT || sender->layout != work->items[0].sender->layout)
        add_to_note(&chosen, format_text("from %s", name_of(sender->origin)));
    if (sender->is_withdrawn) add_to_note(&chosen, format_text("no longer in %s", name_of(sender->origin)));
    return chosen;
}

static MarkedAttempt attempt_from(const Book *book, const Person *person, const Choice *choice) {
    return (MarkedAttempt){.checks.source =
                               choice->files.count ? plan_keep_source(book->plan, &choice->files) : NULL,
                           .lateness = lateness_of(&book->policy, person->enrolled, choice->arrival),
                           .problem = choice->problem,
                           .note = choice->note,
                           .diagnosis = choice->diagnosis};
}

/* Most platforms hand out only the latest attempt, so each that we have seen, with its time, is remembered.
 */
static void remember(json_t *seen, const MarkedAttempt *attempt, Arrival arrival, const Claim *claim) {
    if (!attempt->checks.source || (!arrival.time && arrival.flag == FLAG_NONE)) return;
    json_t *record =
        json_pack("{ss sI si ss? ss*}", "source", attempt->checks.source, "time", (json_int_t)arrival.time,
                  "flag", (int)arrival.flag, "diagnosis", attempt->diagnosis, "team", claim->team);
    for (size_t i = json_array_size(seen); i-- > 0;)
        if (json_equal(json_array_get(seen, i), record)) json_array_remove(seen, i);
    json_array_append_new(seen, record);
}

/* One whom the roster has moved to another team does not keep the first team's work. */
static MarkedAttempt recall_on_time(const Book *book, const Person *person, const Claim *claim,
                                    const json_t *seen) {
    for (size_t i = json_array_size(seen); i-- > 0;) {
        const json_t *record = json_array_get(seen, i);
        Arrival arrival = {(time_t)number_at(record, "time"), (int)number_at(record, "flag")};
        bool is_own = same_text(text_at(record, "team"), claim->team ? claim->team : "");
        if (is_own && lateness_of(&book->policy, person->enrolled, arrival).days == 0)
            return (MarkedAttempt){.checks.source = text_at(record, "source"),
                                   .diagnosis = json_string_value(json_object_get(record, "diagnosis"))};
    }
    return (MarkedAttempt){0};
}

static void enter_lab(Book *book, const Course *course, const CourseLab *lab, Person *person,
                      json_t *history) {
    const char *key = format_text("%s %s", lab->name, person->id);
    if (!json_object_get(history, key)) json_object_set_new(history, key, json_array());
    json_t *seen = json_object_get(history, key);
    const Entrant entry = {book, course, lab, person};
    const Claim *source = NULL;
    Choice latest = choose_latest(&entry, &source);
    Mark mark = {.latest = attempt_from(book, person, &latest)};
    if (source && mark.latest.lateness.days > 0) {
        Choice earlier = choose_within(&entry, source, true);
        mark.on_time = attempt_from(book, person, &earlier);
        remember(seen, &mark.on_time, earlier.arrival, source);
        if (!mark.on_time.checks.source) mark.on_time = recall_on_time(book, person, source, seen);
    }
    if (source) remember(seen, &mark.latest, latest.arrival, source);
    for (size_t i = 0; i < book->exams.count; i++) {
        const Exam *exam = &book->exams.items[i];
        if (!same_text(exam->version.lab, lab->name)) continue;
        if (mark.latest.checks.source)
            mark.latest.checks = exam_enter(book->plan, exam, mark.latest.checks.source);
        if (mark.on_time.checks.source)
            mark.on_time.checks = exam_enter(book->plan, exam, mark.on_time.checks.source);
        person->marks[i] = mark;
    }
}

void book_enter(Book *book, const Course *course) {
    const char *path = format_text("%s/attempts.json", book->plan->store);
    json_t *history = is_file(path) ? json_load_file(path, 0, NULL) : json_object();
    if (!json_is_object(history)) fail("%s is damaged. It lists the attempts in earlier downloads", path);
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

static Score score_of(const Book *book, const Exam *exam, const MarkedAttempt *attempt) {
    Score score = {.why = attempt->problem, .public_why = attempt->problem};
    if (attempt->checks.source) score = exam_score(book->plan, exam, &attempt->checks);
    score_free(&score);
    return score;
}

static void settle_work(const Book *book, const Exam *exam, Mark *mark) {
    Score latest = score_of(book, exam, &mark->latest), on_time = score_of(book, exam, &mark->on_time);
    double penalised = after_penalty(&book->policy, mark->latest.lateness, latest.score);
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
            tell_both(mark, format_text("%s%s before the penalty",
                                        has_other_parts(book->weights) ? "this check gave " : "",
                                        number_text(latest.score)));
        mark->has_value = true;
        mark->value = penalised;
    }
}

static void settle_without_work(const Book *book, const Person *person, const Exam *exam, Mark *mark) {
    const json_t *carried =
        json_object_get(json_object_get(json_object_get(book->carried, person->id), "marks"), exam->name);
    mark->has_value = carried;
    mark->value = json_number_value(carried);
    if (carried)
        tell_both(mark, "kept from an earlier run, whose download is no longer at hand");
    else if (!person->doubt || person->work.count > 0)
        tell_both(mark, "nothing sent");
}

static void set_by_hand(const Book *book, Mark *mark, const json_t *hand) {
    double value = number_at(hand, "mark");
    if (value > book->highest_mark) {
        add_note(mark,
                 format_text(
                     "%s was set by hand, but the most is %s: mend it, or allow a bonus with --highest-mark",
                     number_text(value), number_text(book->highest_mark)),
                 NULL);
        mark->has_value = false;
        mark->needs_attention = true;
        return;
    }
    const char *reason = valid_text(text_at(hand, "reason"));
    const char *note = mark->has_value ? format_text("set by hand, in place of %s", number_text(mark->value))
                                       : "set by hand";
    tell_both(mark, *reason ? format_text("%s: %s", note, reason) : note);
    mark->has_value = true;
    mark->needs_attention = false;
    mark->value = value;
}

const char *written_diagnosis(const Exam *exam, const MarkedAttempt *attempt) {
    return attempt && attempt->diagnosis && diagnosis_is_written(attempt->diagnosis, exam->diagnosis_form)
               ? attempt->diagnosis
               : NULL;
}

bool is_part_of_lab(const Book *book, const Exam *exam) {
    return exam->version.tune && book->weights.of[PART_TUNE] > 0;
}

static void enter_diagnosis(const Book *book, const Person *person, const Exam *exam, Mark *mark,
                            DiagnosisSheet *sheet) {
    if (!mark->counted || exam->version.tune) return;
    const char *text = written_diagnosis(exam, mark->counted);
    mark->asks_for_diagnosis = text || exam->starter.bugs.count || exam->starter.withheld_bugs ||
                               book->weights.of[PART_DIAGNOSIS] > 0;
    mark->diagnosis = diagnoses_enter(sheet, person->id, person->name, exam->name, text);
}

static void hold_back(Mark *mark, const char *why, const char *public_why) {
    add_note(mark, why, public_why);
    mark->has_value = false;
    mark->needs_attention = true;
}

/* `tune` is NULL for a lab with no such stage, whose other parts then share its weight. */
static void weigh(const Book *book, Mark *mark, const Mark *tune) {
    if (!mark->has_value || !mark->counted) return;
    Weights weights = book->weights;
    if (!tune) weights.of[PART_TUNE] = 0;
    DiagnosisState state = weights.of[PART_DIAGNOSIS] > 0 ? mark->diagnosis.state : DIAGNOSIS_MARKED;
    if (state == DIAGNOSIS_EMPTY) tell_both(mark, "the diagnosis is empty");
    if (state == DIAGNOSIS_UNMARKED)
        hold_back(mark, "the diagnosis is still to be marked in diagnoses.csv",
                  "the diagnosis is not marked yet");
    if (state == DIAGNOSIS_CHANGED)
        hold_back(mark,
                  "the diagnosis has changed since it was marked: mark it again in diagnoses.csv, and empty "
                  "its \"version\"",
                  "the diagnosis is not marked yet");
    if (tune && weights.of[PART_TUNE] > 0 && !tune->has_value)
        hold_back(mark, "the tune stage has no mark yet", "the tune stage has no mark yet");
    if (!mark->has_value) return;
    const double parts[MARK_PARTS] = {
        mark->value, tune ? tune->value : 0,
        after_penalty(&book->policy, mark->counted->lateness, mark->diagnosis.percent)};
    const char *account = NULL;
    mark->value = weighted_mark(weights, parts, &account);
    bool is_penalised = after_penalty(&book->policy, mark->counted->lateness, LAB_POINTS) < LAB_POINTS;
    tell_both(mark, account && is_penalised ? format_text("with the penalty taken off each part, %s", account)
                                            : account);
}

/* A tune stage follows its lab among the exams, and is settled before it. */
void book_settle(Book *book, const json_t *hand_marks, DiagnosisSheet *diagnoses) {
    for (Person *person = book->people.items; person < book->people.items + book->people.count; person++)
        for (size_t i = book->exams.count; i-- > 0;) {
            const Exam *exam = &book->exams.items[i];
            const json_t *hand = hand_mark(hand_marks, person->id, exam->name);
            Mark *mark = &person->marks[i];
            if (mark->latest.checks.source || mark->latest.problem)
                settle_work(book, exam, mark);
            else
                settle_without_work(book, person, exam, mark);
            enter_diagnosis(book, person, exam, mark, diagnoses);
            if (hand)
                set_by_hand(book, mark, hand);
            else if (!exam->version.tune)
                weigh(book, mark, i + 1 < book->exams.count && exam[1].version.tune ? mark + 1 : NULL);
        }
}

Ids book_ids(const Book *book) {
    Ids ids = {json_object(), people_aliases(&book->people), people_teams(&book->people)};
    for (size_t i = 0; i < book->people.count; i++)
        json_object_set_new(ids.known, book->people.items[i].id, json_true());
    return ids;
}

const char *person_notes(const Book *book, const Person *person) {
    const char *notes = person->doubt ? person->doubt : "";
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
    bool needs = person->doubt;
    for (size_t i = 0; i < book->exams.count; i++) needs |= person->marks[i].needs_attention;
    return needs;
}

bool person_sent_nothing(const Book *book, const Person *person) {
    for (size_t i = 0; i < person->work.count; i++)
        if (!person->work.items[i].sender->is_for_other_labs) return false;
    return !person->doubt && !json_object_get(book->carried, person->id);
}
