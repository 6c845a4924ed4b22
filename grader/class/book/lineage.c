#include "class/book/lineage.h"

#include "class/basics/text.h"
#include "clinic/course/deal.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* One wrong spelling may be a student's own try at the cure. */
enum { TELLING_SPELLINGS = 2 };

static Words ids_of(const Book *book, const Person *person) {
    Words ids = {0};
    WORDS_ADD(&ids, person->id);
    for (size_t i = 0; person->enrolled && i < book->roster->id_columns.count; i++)
        WORDS_ADD(&ids, roster_id_in(book->roster, person->enrolled->row, book->roster->id_columns.items[i]));
    for (const Claim *claim = person->work.items; claim < person->work.items + person->work.count; claim++)
        WORDS_ADD(&ids, claim->sender->id, claim->sender->name, claim->sender->other_id);
    WORDS_ADD(&ids, person->name);
    for (size_t i = 0, count = ids.count; i < count; i++)
        if (strchr(ids.items[i], '@'))
            WORDS_ADD(&ids, format_text("%.*s", (int)strcspn(ids.items[i], "@"), ids.items[i]));
    return ids;
}

static bool goes_by(const Lineage *lineage, const char *folded) {
    return folded && *folded && words_hold(&lineage->folded_ids, folded);
}

static bool has_lines(const char *text, const Starter *starter, const Bug *bug) {
    bool has = span_length(bug->place) > 0;
    for (int line = bug->place.start; has && line < bug->place.end; line++)
        has = strstr(text, trimmed(starter->files.items[bug->file].lines.items[line]));
    return has;
}

static int bugs_still_in(const char *text, const Starter *starter) {
    int count = 0;
    for (size_t i = 0; i < starter->bugs.count; i++)
        count += has_lines(text, starter, &starter->bugs.items[i]);
    return count;
}

/* For files that name nobody: of the starters that the student's ids are dealt, the one with most bugs left
 * in them. */
static Starter likeliest_starter(const Starter *common, const Lineage *lineage) {
    Starter best = *common;
    int most = -1;
    for (size_t i = 0; i < lineage->ids.count; i++) {
        const char *id = deal_id(lineage->ids.items[i]);
        Starter own = id ? starter_dealt(common, (Deal){id, 0}) : *common;
        if (id && bugs_still_in(lineage->text, &own) > most)
            best = own, most = bugs_still_in(lineage->text, &own);
    }
    return bugs_still_in(lineage->text, common) > most ? *common : best;
}

static bool class_was_dealt_to(const Lineages *lineages) {
    int lead = 0;
    for (const Lineage *one = lineages->items; one < lineages->items + lineages->count; one++)
        if (one->attempt) lead += one->named.student ? 1 : -1;
    return lead > 0;
}

Lineages lineages_trace(const Book *book, size_t exam) {
    const Starter *common = &book->exams.items[exam].starter;
    Lineages all = {0};
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        Lineage one = {.person = person,
                       .attempt = person->marks[exam].counted,
                       .work.starter = *common,
                       .text = "",
                       .ids = ids_of(book, person)};
        if (one.attempt) one.work.folder = store_path(book->plan, "sources", one.attempt->checks.source);
        for (size_t i = 0; one.attempt && i < common->files.count; i++) {
            const char *text = read_file(work_path(&one.work, i), NULL);
            if (text && !is_dealt(one.named)) one.named = deal_named_in(text);
            one.text = format_text("%s%s", one.text, text ? without_deal_line(text) : "");
        }
        for (size_t i = 0; i < one.ids.count; i++) WORDS_ADD(&one.folded_ids, folded_id(one.ids.items[i]));
        LIST_ADD(all, one);
    }
    bool was_dealt_to = class_was_dealt_to(&all);
    for (Lineage *one = all.items; one < all.items + all.count; one++)
        if (one->attempt)
            one->work.starter = was_dealt_to && !is_dealt(one->named) ? likeliest_starter(common, one)
                                                                      : starter_dealt(common, one->named);
    return all;
}

static bool work_together(const Person *one, const Person *other) {
    bool together = one->enrolled && other->enrolled && *one->enrolled->group &&
                    same_text(one->enrolled->group, other->enrolled->group);
    for (const Claim *own = one->work.items; own < one->work.items + one->work.count; own++)
        for (const Claim *theirs = other->work.items; theirs < other->work.items + other->work.count;
             theirs++) {
            const Student *a = own->sender, *b = theirs->sender;
            together |= a == b || (a->layout == LAYOUT_GRADESCOPE && b->layout == a->layout &&
                                   a->sent.count && b->sent.count && a->sent.items[0].order &&
                                   a->sent.items[0].order == b->sent.items[0].order);
        }
    return together;
}

static const char *fingerprint(const char *text) {
    char *plain = format_text("%s", text), *end = plain;
    for (; *text; text++)
        if (!isspace((unsigned char)*text)) *end++ = *text;
    const char *hash = hash_bytes(plain, (size_t)(end - plain));
    free(plain);
    return hash;
}

/* Those who share a key, which may be NULL, with the one at `first`; none unless that is the first, and they
 * are of several teams. */
static Likeness sharing_key(const Lineages *lineages, const Words *keys, size_t first) {
    Likeness group = {0};
    bool is_one_team = true;
    for (size_t i = 0; i < keys->count; i++) {
        if (!same_text(keys->items[i], keys->items[first])) continue;
        if (i < first) return (Likeness){0};
        LIST_ADD(group.people, lineages->items[i].person);
        is_one_team &= i == first || work_together(lineages->items[i].person, lineages->items[first].person);
    }
    return is_one_team ? (Likeness){0} : group;
}

static bool has_only_cures(const StudentWork *work) {
    bool only = work->starter.bugs.count > 0;
    for (size_t file = 0; only && file < work->starter.files.count; file++) {
        Edits edits = work_edits(work, file);
        for (size_t i = 0; i < edits.count; i++) {
            bool is_at_bug =
                is_dealt(work->starter.deal) &&
                edits.items[i].before.start + DEAL_LINES >= (int)work->starter.files.items[file].lines.count;
            for (const Bug *bug = work->starter.bugs.items;
                 bug < work->starter.bugs.items + work->starter.bugs.count; bug++)
                is_at_bug |= bug->file == file && spans_touch(edits.items[i].before, bug->place);
            only &= is_at_bug;
        }
    }
    return only;
}

/* Different starters that are cured alike, wholly or in part, become one file, and that is no sign of
 * anything. */
static void find_identical_files(Likenesses *found, const Lineages *lineages) {
    Words keys = {0};
    for (const Lineage *one = lineages->items; one < lineages->items + lineages->count; one++) {
        const char *key = one->attempt && !work_is_starter(&one->work) ? fingerprint(one->text) : NULL;
        if (key && one->named.student && has_only_cures(&one->work))
            key = format_text("%s %s", key, one->named.student);
        LIST_ADD(keys, key);
    }
    for (size_t i = 0; i < keys.count; i++) {
        Likeness group = sharing_key(lineages, &keys, i);
        if (!group.people.count) continue;
        bool is_natural = !lineages->items[i].named.student && has_only_cures(&lineages->items[i].work);
        group.what = is_natural ? "Identical files. They differ from the starter only at its bugs, so the "
                                  "same cures would give this too."
                                : "Identical files.";
        LIST_ADD(*found, group);
    }
}

static void find_identical_diagnoses(Likenesses *found, const Exam *exam, const Lineages *lineages) {
    Words keys = {0};
    for (size_t i = 0; i < lineages->count; i++) {
        const char *text = written_diagnosis(exam, lineages->items[i].attempt);
        LIST_ADD(keys, text ? fingerprint(caseless(text)) : NULL);
    }
    for (size_t i = 0; i < keys.count; i++) {
        Likeness group = sharing_key(lineages, &keys, i);
        group.what = "Identical diagnoses.";
        if (group.people.count) LIST_ADD(*found, group);
    }
}

static int foreign_spellings(const Starter *common, const Lineage *lineage) {
    const Starter *own = &lineage->work.starter;
    const char *dealt = "";
    for (size_t i = 0; i < own->files.count; i++)
        dealt = format_text("%s%s", dealt, own->files.items[i].text);
    int count = 0;
    for (size_t i = 0; i < common->bugs.count; i++)
        count += has_lines(lineage->text, common, &common->bugs.items[i]) &&
                 !has_lines(dealt, common, &common->bugs.items[i]);
    for (const PoolBug *one = common->pool.items; one < common->pool.items + common->pool.count; one++) {
        Starter with = starter_with(common, one);
        count += one->instead_of && has_lines(lineage->text, &with, &one->bug) &&
                 !has_lines(dealt, &with, &one->bug);
    }
    return count;
}

/* What is odd about the starter that one student's work began from, or NULL. */
static const char *oddity_of(const Starter *common, const Lineages *lineages, const Lineage *one,
                             bool ids_are_known) {
    const char *id = one->named.student, *folded = id ? folded_id(id) : NULL;
    bool is_own = goes_by(one, folded);
    const char *sharer = NULL;
    for (const Lineage *other = lineages->items; id && !is_own && other < lineages->items + lineages->count;
         other++) {
        if (other == one || !(goes_by(other, folded) || same_text(other->named.student, id))) continue;
        if (work_together(one->person, other->person))
            is_own |= goes_by(other, folded);
        else if (goes_by(other, folded))
            return format_text("Descends from the starter of %s.", other->person->id);
        else
            sharer = other->person->id;
    }
    if (id && !is_own && sharer)
        return format_text("Descends from the same starter as the work of %s, which was dealt to \"%s\".",
                           sharer, id);
    if (id && !is_own && ids_are_known)
        return format_text("Descends from a starter that was dealt to \"%s\", which is no id of theirs.", id);
    if (one->named.practice)
        return "Descends from a set for practice, and not from the starter that is graded.";
    bool should_name = id || class_was_dealt_to(lineages);
    if (should_name && foreign_spellings(common, one) >= TELLING_SPELLINGS)
        return "Has bugs that were dealt to others, and not to this student.";
    return should_name && !id ? "Lacks the last line, which says whose starter it was." : NULL;
}

Likenesses find_likenesses(const Book *book, size_t exam, const Lineages *lineages) {
    Likenesses found = {0};
    find_identical_files(&found, lineages);
    find_identical_diagnoses(&found, &book->exams.items[exam], lineages);
    int known = 0;
    for (const Lineage *one = lineages->items; one < lineages->items + lineages->count; one++)
        if (one->named.student) known += goes_by(one, folded_id(one->named.student)) ? 1 : -1;
    for (const Lineage *one = lineages->items; one < lineages->items + lineages->count; one++) {
        Likeness oddity = {.what = one->attempt
                                       ? oddity_of(&book->exams.items[exam].starter, lineages, one, known > 0)
                                       : NULL};
        if (!oddity.what) continue;
        LIST_ADD(oddity.people, one->person);
        LIST_ADD(found, oddity);
    }
    Likeness empty = {.what = "The diagnosis is missing, or is the empty form."};
    for (const Lineage *one = lineages->items; one < lineages->items + lineages->count; one++)
        if (one->person->marks[exam].asks_for_diagnosis &&
            !written_diagnosis(&book->exams.items[exam], one->attempt))
            LIST_ADD(empty.people, one->person);
    if (empty.people.count) LIST_ADD(found, empty);
    return found;
}
