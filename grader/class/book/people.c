#include "class/book/people.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

#define NAME_THE_GROUPS "add a column Group to the roster, or give Canvas's export of the groups as --groups"

static int compare_people(const void *a, const void *b) {
    return strverscmp(((const Person *)a)->id, ((const Person *)b)->id);
}

void people_sort(People *people) {
    if (people->count > 1) qsort(people->items, people->count, sizeof(Person), compare_people);
}

/* The senders are in one array, oldest first. */
static int compare_claims(const void *a, const void *b) {
    const Student *one = ((const Claim *)a)->sender, *other = ((const Claim *)b)->sender;
    return (one > other) - (one < other);
}

static bool is_own(const Claim *claim) { return claim->kind != CLAIM_AS_MEMBER; }

/* The id in the class's download, unless that is a team's or means nothing to the instructor. */
static const char *id_of(const Enrolled *enrolled, const Claims *work, const Students *senders) {
    for (const Claim *claim = work->items; claim < work->items + work->count; claim++)
        if (is_own(claim) && !claim->has_foreign_id && !claim->sender->is_withdrawn &&
            claim->sender->layout == senders->items[0].layout && claim->sender->layout != LAYOUT_BRIGHTSPACE)
            return claim->sender->id;
    return enrolled->id;
}

static Person *person_with_id(const People *people, const char *id) {
    for (Person *person = people->items; person < people->items + people->count; person++)
        if (same_text(person->id, id)) return person;
    return NULL;
}

static bool has_had_id(const Person *person, const char *id) {
    bool has = person->enrolled && same_text(person->enrolled->id, id);
    for (size_t i = 0; i < person->work.count; i++)
        has |= is_own(&person->work.items[i]) && same_text(person->work.items[i].sender->id, id);
    return has;
}

static void add_enrolled(People *people, const Roster *roster, const Students *senders, bool *is_placed) {
    const Claims *work = owners_find(roster, senders);
    for (size_t i = 0; i < roster->people.count; i++) {
        const Enrolled *enrolled = &roster->people.items[i];
        Person person = {.id = id_of(enrolled, &work[i], senders),
                         .name = enrolled->name,
                         .enrolled = enrolled,
                         .work = work[i]};
        if (person_with_id(people, person.id))
            person.id =
                format_text("%s (roster line %zu)", person.id, roster->sheet.rows.items[enrolled->row].line);
        for (const Claim *claim = work[i].items; claim < work[i].items + work[i].count; claim++) {
            is_placed[claim->sender - senders->items] = true;
            /* A name that was not saved as UTF-8 has lost its accents. */
            if (!claim->team && *claim->sender->name && (!*person.name || strchr(person.name, '?')))
                person.name = claim->sender->name;
        }
        LIST_ADD(*people, person);
    }
}

static const char *why_unplaced(const Roster *roster, const Student *sender) {
    static const char no_row[] = "fits no single row of the roster";
    if (sender->is_anonymous)
        return format_text("%s, as it is anonymous: enter this mark in SpeedGrader", no_row);
    if (sender->layout == LAYOUT_MOODLE && roster->participant && roster->columns[ROLE_GROUP] == NO_COLUMN)
        return format_text(
            "%s; if it is a team's, the roster needs a column Group, or --heading 'group=HEADING'", no_row);
    if (sender->layout == LAYOUT_BRIGHTSPACE)
        return format_text("%s; for namesakes, add a column of the folders' numbers, and name it with "
                           "--heading 'id=HEADING'",
                           no_row);
    return no_row;
}

/* A folder or a file that is named by a row's id is that row's. A platform's id is not: it has been tried. */
static Person *owner_by_id(const People *people, const Student *sender) {
    Person *owner = person_with_id(people, sender->id);
    if (owner && !owner->enrolled) return owner;
    if (sender->layout != LAYOUT_ONE_STUDENT) return NULL;
    for (size_t i = 0; i < people->count && !owner; i++)
        if (has_had_id(&people->items[i], sender->id)) owner = &people->items[i];
    return owner;
}

static void add_unplaced(People *people, const Roster *roster, const Student *sender) {
    Person *person = owner_by_id(people, sender);
    const char *id = sender->id;
    if (!person && person_with_id(people, id)) {
        id = format_text("%s (%s)", id, *sender->name ? sender->name : "not in the roster");
        person = person_with_id(people, id);
    }
    /* A folder that fitted no row, and has since been renamed. */
    if (!person && roster && sender->is_withdrawn) return;
    /* The roster is not that lab's, and the row that it had stays in grades.csv. */
    if (!person && roster && sender->is_for_other_labs) return;
    if (!person) {
        LIST_ADD(*people,
                 (Person){.id = id, .name = "", .doubt = roster ? why_unplaced(roster, sender) : NULL});
        person = &people->items[people->count - 1];
    }
    if (*sender->name && !person->enrolled) person->name = sender->name;
    LIST_ADD(person->work, (Claim){.sender = sender,
                                   .kind = CLAIM_BY_ID,
                                   .submitted = person->enrolled ? person->enrolled->submitted : 0});
    qsort(person->work.items, person->work.count, sizeof(Claim), compare_claims);
}

/* While a group's members are not known, nobody who is in no group can be said to have sent nothing. */
static void doubt_unknown_teams(People *people) {
    bool any = false;
    for (Person *person = people->items; person < people->items + people->count; person++)
        for (const Claim *claim = person->work.items; claim < person->work.items + person->work.count;
             claim++) {
            if (!claim->team || claim->team_is_known || claim->sender->is_for_other_labs) continue;
            person->doubt = format_text(
                "sent for the group %s, whose members are not known: " NAME_THE_GROUPS, claim->sender->name);
            any = true;
        }
    for (Person *person = people->items; any && person < people->items + people->count; person++)
        if (person->work.count == 0 && person->enrolled && !*person->enrolled->group)
            person->doubt = "may be in a group that sent work";
}

People people_list(const Roster *roster, const Students *senders) {
    People people = {0};
    bool *is_placed = allocate(senders->count + 1, sizeof(bool));
    if (roster) add_enrolled(&people, roster, senders, is_placed);
    for (size_t i = 0; i < senders->count; i++)
        if (!is_placed[i]) add_unplaced(&people, roster, &senders->items[i]);
    free(is_placed);
    doubt_unknown_teams(&people);
    people_sort(&people);
    return people;
}

json_t *people_aliases(const People *people) {
    json_t *aliases = json_object();
    for (const Person *person = people->items; person < people->items + people->count; person++) {
        if (person->enrolled) json_object_set_new(aliases, person->enrolled->id, json_string(person->id));
        for (const Claim *claim = person->work.items; claim < person->work.items + person->work.count;
             claim++)
            if (is_own(claim)) json_object_set_new(aliases, claim->sender->id, json_string(person->id));
    }
    for (size_t i = 0; i < people->count; i++) json_object_del(aliases, people->items[i].id);
    return aliases;
}

json_t *people_teams(const People *people) {
    json_t *teams = json_object();
    for (const Person *person = people->items; person < people->items + people->count; person++)
        for (const Claim *claim = person->work.items; claim < person->work.items + person->work.count;
             claim++)
            if (!is_own(claim) && claim->team && claim->sender->layout != LAYOUT_CANVAS)
                json_object_set_new(teams, claim->sender->id, json_string(claim->team));
    return teams;
}

bool people_has_id(const People *people, const char *id) { return person_with_id(people, id); }

static bool is_called(const Person *person, const char *who) {
    bool is = has_had_id(person, who) || same_text(folded(person->id), folded(who)) ||
              (*person->name && same_text(folded_name(person->name), folded_name(who)));
    for (size_t i = 0; i < person->work.count; i++) is |= same_text(person->work.items[i].sender->name, who);
    return is;
}

const Person *people_find(const People *people, const char *who) {
    const Person *found = person_with_id(people, who);
    if (found) return found;
    for (const Person *person = people->items; person < people->items + people->count; person++) {
        if (!is_called(person, who)) continue;
        if (found)
            fail("more than one student is called \"%s\". Give the id, as in the first column of grades.csv",
                 who);
        found = person;
    }
    return found;
}

const Person *people_require(const People *people, const char *who) {
    const Person *found = people_find(people, who);
    if (!found) fail("no student is called \"%s\". Give the id, as in the first column of grades.csv", who);
    return found;
}
