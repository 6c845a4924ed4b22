#include "class/book/owners.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { NOBODY_S = -1, SEVERAL = -2, SHORTEST_TELLING_WORD = 3 };

/* Each index goes from a key to the places of the people who have it. */
typedef struct {
    const Roster *roster;
    const Students *senders;
    json_t *ids; /* the keys are "COLUMN ID" */
    json_t *names, *groups, *repositories, *github_users;
    json_t *user_starts; /* {Blackboard's download: see user_start} */
    Claims *claims;
} OwnerSearch;

static void index_place(json_t *index, const char *key, size_t place) {
    if (!*key) return;
    if (!json_object_get(index, key)) json_object_set_new(index, key, json_array());
    json_array_append_new(json_object_get(index, key), json_integer((json_int_t)place));
}

static const char *id_key(int column, const char *id) {
    return id && *folded(id) ? format_text("%d %s", column, folded_id(id)) : "";
}

static const char *lower_case(const char *text) {
    char *lower = valid_text(text);
    for (char *at = lower; *at; at++) *at = (char)tolower((unsigned char)*at);
    return lower;
}

static const char *group_key(const char *name) { return *squeezed(name) ? squeezed(name) : name; }

static OwnerSearch search_open(const Roster *roster, const Students *senders) {
    OwnerSearch search = {.roster = roster,
                          .senders = senders,
                          .ids = json_object(),
                          .names = json_object(),
                          .groups = json_object(),
                          .repositories = json_object(),
                          .github_users = json_object(),
                          .user_starts = json_object(),
                          .claims = allocate(roster->people.count, sizeof(Claims))};
    const Sheet *sheet = &roster->sheet;
    int repository = SHEET_COLUMN(sheet, "student repository name"),
        user = SHEET_COLUMN(sheet, "github username");
    for (size_t place = 0; place < roster->people.count; place++) {
        const Enrolled *person = &roster->people.items[place];
        for (size_t i = 0; i < roster->id_columns.count; i++) {
            int column = roster->id_columns.items[i];
            index_place(search.ids, id_key(column, roster_id_in(roster, person->row, column)), place);
        }
        index_place(search.names, folded_name(person->name), place);
        index_place(search.groups, group_key(person->group), place);
        index_place(search.repositories, lower_case(sheet_cell(sheet, person->row, repository)), place);
        index_place(search.github_users, lower_case(sheet_cell(sheet, person->row, user)), place);
    }
    return search;
}

static int place_at(const json_t *places, size_t index) {
    return (int)json_integer_value(json_array_get(places, index));
}

static int only_place(const json_t *index, const char *key) {
    const json_t *places = json_object_get(index, key);
    return !places ? NOBODY_S : json_array_size(places) > 1 ? SEVERAL : place_at(places, 0);
}

/* Names */

static bool has_a_word_of(const char *name, const char *other) {
    for (char *rest = folded(other), *word; (word = strsep(&rest, " "));)
        if (*word && !isdigit((unsigned char)*word) &&
            (strlen(word) < SHORTEST_TELLING_WORD ? has_word(folded(name), word)
                                                  : !!strstr(squeezed(name), word)))
            return true;
    return false;
}

/* Loose, since it only confirms an id. A name of which a wrong encoding has left nothing says nothing. */
static bool could_be_one_person(const char *name, const char *other) {
    return !*folded(name) || !*folded(other) || has_a_word_of(name, other) || has_a_word_of(other, name);
}

/* Canvas runs a name's words together, and may leave out the letters that are not English. */
static bool is_canvas_form_of(const char *sent, const char *name) {
    bool has_all_words = true;
    if (strchr(sent, '?') || strchr(name, '?')) return could_be_one_person(sent, name);
    for (char *rest = format_text("%s", name), *word; (word = strsep(&rest, " ,"));) {
        char *english = format_text("%s", word), *to = english;
        for (const char *from = word; *from; from++)
            if (isascii(*from)) *to++ = *from;
        *to = '\0';
        has_all_words &= strstr(squeezed(sent), squeezed(word)) || strstr(squeezed(sent), squeezed(english));
    }
    return has_all_words;
}

/* Ids */

static bool has_platform_number(const Student *sender) {
    return sender->layout == LAYOUT_CANVAS || sender->layout == LAYOUT_MOODLE ||
           sender->layout == LAYOUT_BRIGHTSPACE;
}

/* The column of the very ids that the download uses. Where there is one, nothing else counts. Moodle numbers
 * the participants of each assignment afresh. */
static int platform_column(const Roster *roster, const Student *sender) {
    const Sheet *sheet = &roster->sheet;
    if (sender->is_anonymous) return SHEET_COLUMN(sheet, "anonymous id");
    if (sender->layout == LAYOUT_MOODLE)
        return roster->participant && !sender->is_for_other_labs ? roster->columns[ROLE_ID] : NO_COLUMN;
    if (sender->layout == LAYOUT_BLACKBOARD) return SHEET_COLUMN(sheet, "username");
    if (sender->layout != LAYOUT_CANVAS) return NO_COLUMN;
    bool is_export = roster->points_row || SHEET_COLUMN(sheet, "sis login id") != NO_COLUMN;
    return is_export ? SHEET_COLUMN(sheet, "canvas user id", "id") : SHEET_COLUMN(sheet, "canvas user id");
}

/* One platform's number means nothing among another's, nor among the ids that people choose. */
static bool may_hold_id(const Roster *roster, int column, const Student *sender) {
    bool is_plain_id = column == SHEET_COLUMN(&roster->sheet, "id");
    if ((roster->points_row && is_plain_id) || (roster->participant && column == roster->columns[ROLE_ID]))
        return sender->layout == LAYOUT_FOLDERS;
    if (roster->is_named[ROLE_ID] && column == roster->columns[ROLE_ID]) return true;
    return !has_platform_number(sender) || is_plain_id ||
           column == SHEET_COLUMN(&roster->sheet, "identifier", "student");
}

static int agreed(int place, int other) {
    return place == NOBODY_S ? other : other == NOBODY_S || other == place ? place : SEVERAL;
}

static int place_by_any_id(const OwnerSearch *search, const Student *sender) {
    const Roster *roster = search->roster;
    int place = NOBODY_S;
    for (size_t i = 0; i < roster->id_columns.count; i++) {
        int column = roster->id_columns.items[i], found = only_place(search->ids, id_key(column, sender->id));
        if (found == NOBODY_S || !may_hold_id(roster, column, sender)) continue;
        if (found >= 0 && has_platform_number(sender) &&
            !could_be_one_person(sender->name, roster->people.items[found].name))
            continue;
        if (roster->is_named[ROLE_ID] && i == 0) return found;
        place = agreed(place, found);
    }
    for (size_t i = 0; i < roster->id_columns.count && place == NOBODY_S; i++)
        if (may_hold_id(roster, roster->id_columns.items[i], &(Student){.layout = LAYOUT_GRADESCOPE}))
            place = only_place(search->ids, id_key(roster->id_columns.items[i], sender->other_id));
    return place;
}

/* A folder of Moodle's may have a team's number, which a participant can have too. */
static bool is_participant(const Roster *roster, const Student *sender, const Enrolled *person) {
    if (same_text(squeezed(sender->name), squeezed(roster->participant))) return true;
    if (*person->name) return could_be_one_person(sender->name, person->name);
    return roster->columns[ROLE_GROUP] == NO_COLUMN && !roster->is_named[ROLE_NAME];
}

static int place_by_own_id(const OwnerSearch *search, const Student *sender) {
    const Roster *roster = search->roster;
    int column = platform_column(roster, sender);
    if (column == NO_COLUMN) return sender->is_anonymous ? NOBODY_S : place_by_any_id(search, sender);
    int place = only_place(search->ids, id_key(column, sender->id));
    bool is_another_s = place >= 0 && sender->layout == LAYOUT_MOODLE &&
                        !is_participant(roster, sender, &roster->people.items[place]);
    return is_another_s ? NOBODY_S : place;
}

static int place_by_longer_id(const OwnerSearch *search, Student sender, size_t start) {
    sender.id = format_text("%s%s", sender.shared_start + start, sender.id);
    return place_by_own_id(search, &sender);
}

/* In "Lab3_j_munoz", the user is "j_munoz" or "munoz". It begins at the place in the names' shared start that
 * fits the most rows. Returns SEVERAL if two places fit alike. */
static int user_start(const OwnerSearch *search, const Student *sender) {
    const char *shared = sender->shared_start, *key = format_text("%s\n%s", sender->origin, shared);
    if (json_object_get(search->user_starts, key)) return int_at(search->user_starts, key);
    const Students *senders = search->senders;
    int best = SEVERAL, most = -1;
    for (const char *at = shared; (at = strchr(at, '_'));) {
        int start = (int)(++at - shared), count = 0;
        for (const Student *one = senders->items; one < senders->items + senders->count; one++)
            count += same_text(one->origin, sender->origin) && same_text(one->shared_start, shared) &&
                     place_by_longer_id(search, *one, (size_t)start) >= 0;
        if (count >= most) best = count > most || count == 0 ? start : SEVERAL;
        if (count > most) most = count;
    }
    json_object_set_new(search->user_starts, key, json_integer(best));
    return best;
}

static int place_by_id(const OwnerSearch *search, const Student *sender) {
    if (!sender->shared_start) return place_by_own_id(search, sender);
    int start = user_start(search, sender);
    return start == SEVERAL ? SEVERAL : place_by_longer_id(search, *sender, (size_t)start);
}

/* Where the roster has the download's kind of id, one who is not found by it is somebody else. */
static bool may_go_by_name(const OwnerSearch *search, const Student *sender) {
    if (sender->is_anonymous || platform_column(search->roster, sender) != NO_COLUMN) return false;
    bool has_chosen_id = sender->layout == LAYOUT_BLACKBOARD || sender->layout == LAYOUT_GRADESCOPE;
    for (size_t i = 0; has_chosen_id && i < search->senders->count; i++)
        if (search->senders->items[i].layout == sender->layout &&
            place_by_id(search, &search->senders->items[i]) >= 0)
            return false;
    return true;
}

/* Teams */

/* Those of `places` whose group is `name` when both are put in one `form`, if they are all in one group. */
static const json_t *one_group_among(const OwnerSearch *search, const json_t *places, const char *name,
                                     char *(*form)(const char *)) {
    const Enrolled *people = search->roster->people.items;
    json_t *members = json_array();
    for (size_t i = 0; i < json_array_size(places); i++) {
        const char *group = people[place_at(places, i)].group;
        if (!same_text(form(group), form(name))) continue;
        json_array_append(members, json_array_get(places, i));
        if (!same_text(caseless(group), caseless(people[place_at(members, 0)].group))) return NULL;
    }
    return json_array_size(members) > 0 ? members : NULL;
}

/* Platforms drop a name's spaces or signs. Where that makes two groups alike, only the exact name will do. */
static const json_t *group_called(const OwnerSearch *search, const char *name) {
    const json_t *places = name ? json_object_get(search->groups, group_key(name)) : NULL,
                 *members = one_group_among(search, places, name, caseless);
    if (!members) members = one_group_among(search, places, name, folded);
    return members ? members : one_group_among(search, places, name, squeezed);
}

static void add_claim(OwnerSearch *search, int place, Claim claim) {
    if (!claim.submitted) claim.submitted = search->roster->people.items[place].submitted;
    LIST_ADD(search->claims[place], claim);
}

/* A team's work came when the last of its members changed it. */
static void claim_for_team(OwnerSearch *search, const json_t *members, Claim claim, int sender_s_place) {
    for (size_t i = 0; i < json_array_size(members); i++) {
        time_t submitted = search->roster->people.items[place_at(members, i)].submitted;
        if (submitted > claim.submitted) claim.submitted = submitted;
    }
    claim.team_is_known = true;
    for (size_t i = 0; i < json_array_size(members); i++) {
        claim.kind = place_at(members, i) == sender_s_place ? CLAIM_BY_ID : CLAIM_AS_MEMBER;
        add_claim(search, place_at(members, i), claim);
    }
}

/* Canvas names a group's file for the group, and numbers it for one member. */
static bool is_canvas_group_s(const OwnerSearch *search, const Student *sender) {
    int place = place_by_id(search, sender);
    if (place < 0 || sender->is_anonymous) return false;
    const Enrolled *person = &search->roster->people.items[place];
    return same_text(squeezed(person->group), squeezed(sender->name)) ||
           !is_canvas_form_of(sender->name, person->name);
}

/* One odd name is a student who has changed it. In a group assignment, most are odd. */
static bool is_from_group_assignment(const OwnerSearch *search, const Student *sender) {
    size_t groups = 0, all = 0;
    for (const Student *one = search->senders->items; one < search->senders->items + search->senders->count;
         one++) {
        if (one->layout != LAYOUT_CANVAS || !same_text(one->origin, sender->origin)) continue;
        groups += is_canvas_group_s(search, one);
        all++;
    }
    return 2 * groups > all;
}

static void claim_from_canvas(OwnerSearch *search, const Student *sender, int place) {
    const char *group = search->roster->people.items[place].group;
    Claim claim = {.sender = sender, .kind = CLAIM_BY_ID};
    if (is_canvas_group_s(search, sender) &&
        (same_text(squeezed(group), squeezed(sender->name)) || is_from_group_assignment(search, sender)))
        claim.team = *group ? group : sender->name;
    const json_t *members = claim.team ? group_called(search, group) : NULL,
                 *named = same_text(squeezed(group), squeezed(sender->name))
                              ? NULL
                              : group_called(search, sender->name);
    /* If the file is named for a group that the sender is not in, the roster is out of date. */
    if (members && (!named || json_equal(named, members)))
        claim_for_team(search, members, claim, place);
    else
        add_claim(search, place, claim);
}

/* GitHub Classroom */

static const json_t *github_owners(const OwnerSearch *search, const char *name) {
    const json_t *places = json_object_get(search->github_users, lower_case(name));
    return places ? places : group_called(search, name);
}

static int count_with_prefix(const OwnerSearch *search, const Student *sender, const char *prefix) {
    int count = 0;
    for (const Student *one = search->senders->items; one < search->senders->items + search->senders->count;
         one++)
        count += same_text(one->origin, sender->origin) && starts_with(one->id, prefix) &&
                 github_owners(search, one->id + strlen(prefix));
    return count;
}

/* "ASSIGNMENT-USER", where both may hold hyphens. The assignment is the beginning that leaves the most
 * repositories with a known user. */
static const char *classroom_prefix(const OwnerSearch *search, const Student *sender) {
    const char *best = NULL;
    int most = 0;
    json_t *tried = json_object();
    for (const Student *one = search->senders->items; one < search->senders->items + search->senders->count;
         one++)
        for (const char *at = one->id; same_text(one->origin, sender->origin) && (at = strchr(at, '-'));) {
            const char *prefix = format_text("%.*s", (int)(++at - one->id), one->id);
            if (json_object_get(tried, prefix) || !github_owners(search, at)) continue;
            json_object_set_new(tried, prefix, json_true());
            int count = count_with_prefix(search, sender, prefix);
            if (count >= most) best = count > most ? prefix : NULL;
            if (count > most) most = count;
        }
    return best;
}

static bool claim_repository(OwnerSearch *search, const Student *sender, json_t *prefixes) {
    const json_t *owners = json_object_get(search->repositories, lower_case(sender->id));
    if (!owners && json_object_size(search->github_users) > 0) {
        if (!json_object_get(prefixes, sender->origin)) {
            const char *prefix = classroom_prefix(search, sender);
            json_object_set_new(prefixes, sender->origin, json_string(prefix ? prefix : ""));
        }
        const char *prefix = text_at(prefixes, sender->origin);
        if (*prefix && starts_with(sender->id, prefix))
            owners = github_owners(search, sender->id + strlen(prefix));
    }
    bool is_team_s = json_array_size(owners) > 1;
    if (owners)
        claim_for_team(
            search, owners,
            (Claim){.sender = sender, .team = is_team_s ? sender->id : NULL, .has_foreign_id = true},
            is_team_s ? NOBODY_S : place_at(owners, 0));
    return owners;
}

/* All together */

static void claim_work(OwnerSearch *search, const Student *sender) {
    const Enrolled *people = search->roster->people.items;
    const char *name = *sender->name && sender->layout != LAYOUT_BLACKBOARD ? sender->name : sender->id;
    int place = place_by_id(search, sender);
    if (place >= 0 && sender->layout == LAYOUT_CANVAS) {
        claim_from_canvas(search, sender, place);
        return;
    }
    const json_t *members = sender->is_anonymous ? NULL : group_called(search, name);
    if (!members && sender->layout == LAYOUT_BRIGHTSPACE) members = group_called(search, sender->other_id);
    bool is_own_name = place >= 0 && same_text(folded_name(name), folded_name(people[place].name));
    /* A folder "2" could be team 2's or student 2's. */
    if (members && place != NOBODY_S && !has_platform_number(sender) && !is_own_name &&
        json_array_size(members) > 1)
        return;
    if (members && !is_own_name) {
        claim_for_team(search, members, (Claim){.sender = sender, .team = people[place_at(members, 0)].group},
                       NOBODY_S);
        return;
    }
    Claim claim = {.sender = sender, .kind = place == NOBODY_S ? CLAIM_BY_NAME : CLAIM_BY_ID};
    claim.has_foreign_id = sender->shared_start && place != place_by_own_id(search, sender);
    if (place == NOBODY_S && may_go_by_name(search, sender))
        place = only_place(search->names, folded_name(*sender->name ? sender->name : sender->id));
    if (place >= 0) add_claim(search, place, claim);
}

static bool share_a_lab(const Student *one, const Student *other) {
    for (size_t i = 0; i < one->labs.count; i++)
        if (words_hold(&other->labs, one->labs.items[i])) return true;
    return false;
}

/* Two senders in one download cannot both be this student, and nor can two namesakes on one platform. */
static bool is_beaten(const Claim *claim, const Claim *rival) {
    const Student *one = claim->sender, *other = rival->sender;
    bool are_namesakes = claim->kind == CLAIM_BY_NAME && one->layout != LAYOUT_FOLDERS;
    bool are_numbered_alike =
        one->layout == other->layout &&
        (one->layout != LAYOUT_MOODLE || !(one->is_for_other_labs || other->is_for_other_labs) ||
         share_a_lab(one, other));
    return are_numbered_alike && !same_text(one->id, other->id) && rival->kind >= claim->kind &&
           (are_namesakes ||
            (same_text(one->origin, other->origin) && one->is_withdrawn == other->is_withdrawn));
}

static Claims unbeaten(const Claims *claims) {
    Claims left = {0};
    for (size_t i = 0; i < claims->count; i++) {
        bool beaten = false;
        for (size_t j = 0; j < claims->count; j++) beaten |= is_beaten(&claims->items[i], &claims->items[j]);
        if (!beaten) LIST_ADD(left, claims->items[i]);
    }
    return left;
}

Claims *owners_find(const Roster *roster, const Students *senders) {
    OwnerSearch search = search_open(roster, senders);
    json_t *prefixes = json_object();
    for (const Student *sender = senders->items; sender < senders->items + senders->count; sender++) {
        if (sender->layout == LAYOUT_ONE_STUDENT) continue;
        if (sender->layout != LAYOUT_FOLDERS || !claim_repository(&search, sender, prefixes))
            claim_work(&search, sender);
    }
    for (size_t i = 0; i < roster->people.count; i++) search.claims[i] = unbeaten(&search.claims[i]);
    return search.claims;
}
