#include "clinic/course/deal.h"

#include "base/fields.h"
#include "clinic/build/build.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <ctype.h>
#include <string.h>

#define DEALT "/* This starter was dealt"

enum { PRACTICE_BUGS = 2, LONGEST_ID = 100 };

typedef LIST(Rewrite) Rewrites;

static int growth(const Rewrite *rewrite) {
    return (int)rewrite->lines.count - span_length(rewrite->replaces);
}

/* How far the rewrites move a line, from 0. It is counted as if `own`, which may be NULL, had been made
 * already. */
static int shift_at(const Rewrites *rewrites, const Rewrite *own, size_t file, int line) {
    if (own && own->file == file && line >= own->replaces.start)
        line = line < own->replaces.start + (int)own->lines.count ? own->replaces.start : line - growth(own);
    int shift = 0;
    for (const Rewrite *one = rewrites->items; one < rewrites->items + rewrites->count; one++)
        if (one != own && one->file == file && one->replaces.end <= line) shift += growth(one);
    return shift;
}

static Bug moved(Bug bug, const Rewrites *rewrites, const Rewrite *own) {
    int shift = shift_at(rewrites, own, bug.file, bug.place.start);
    bug.place = (LineSpan){bug.place.start + shift, bug.place.end + shift};
    if (bug.symptom.line) bug.symptom.line += shift_at(rewrites, own, bug.symptom_file, bug.symptom.line - 1);
    return bug;
}

/* It has no bugs yet. */
static Starter rewritten(const Starter *starter, const Rewrites *rewrites) {
    Starter result = {.folder = starter->folder,
                      .withheld_bugs = starter->withheld_bugs,
                      .is_unrecorded = starter->is_unrecorded};
    for (size_t file = 0; file < starter->files.count; file++) {
        const Words *before = &starter->files.items[file].lines;
        Words lines = {0};
        for (int line = 0; line <= (int)before->count; line++) {
            for (const Rewrite *one = rewrites->items; one < rewrites->items + rewrites->count; one++) {
                if (one->file != file || one->replaces.start != line) continue;
                words_extend(&lines, &one->lines);
                line = one->replaces.end;
                break;
            }
            if (line < (int)before->count) LIST_ADD(lines, before->items[line]);
        }
        LIST_ADD(result.files, starter_file(starter->files.items[file].name, lines));
    }
    return result;
}

typedef LIST(const PoolBug *) Hand;

static Starter with_hand(const Starter *common, const Hand *hand) {
    Rewrites rewrites = {0};
    for (size_t i = 0; i < hand->count; i++) LIST_ADD(rewrites, hand->items[i]->rewrite);
    Starter starter = rewritten(common, &rewrites);
    for (size_t i = 0; i < common->bugs.count; i++)
        LIST_ADD(starter.bugs, moved(common->bugs.items[i], &rewrites, NULL));
    for (size_t i = 0; i < hand->count; i++) {
        Bug bug = moved(hand->items[i]->bug, &rewrites, &rewrites.items[i]);
        if (hand->items[i]->instead_of)
            starter.bugs.items[hand->items[i]->instead_of - 1] = bug;
        else
            LIST_ADD(starter.bugs, bug);
    }
    return starter;
}

Starter starter_with(const Starter *common, const PoolBug *pooled) {
    return with_hand(common, &(Hand){&pooled, 1, 1});
}

Starter starter_keeping(const Starter *starter, const bool *kept) {
    Rewrites cures = {0};
    for (size_t i = 0; i < starter->bugs.count; i++) {
        const Bug *bug = &starter->bugs.items[i];
        if (kept[i]) continue;
        Words solution = file_lines(
            format_text("%s/%s", lab_solution(starter->folder), starter->files.items[bug->file].name));
        if ((size_t)bug->cure.end > solution.count)
            fail("the record of %s's starter is out of date. Run: clinic starters", name_of(starter->folder));
        LIST_ADD(cures, (Rewrite){bug->file,
                                  bug->place,
                                  {solution.items + bug->cure.start, (size_t)span_length(bug->cure), 0}});
    }
    Starter result = rewritten(starter, &cures);
    for (size_t i = 0; i < starter->bugs.count; i++)
        if (kept[i]) LIST_ADD(result.bugs, moved(starter->bugs.items[i], &cures, NULL));
    return result;
}

/* The highest lot wins. It rests on the bug's own text, so a change to the rest of the pool seldom changes a
 * deal. */
static const char *lot(const Starter *common, Deal deal, int number, const PoolBug *pooled) {
    Hasher *hasher = hasher_begin();
    hasher_add_text(hasher, format_text("%s %d %d", name_of(common->folder), deal.practice, number));
    hasher_add_text(hasher, deal.student);
    hasher_add_text(hasher, pooled ? join_lines(&pooled->rewrite.lines, "\n") : NULL);
    if (!number) hasher_add_text(hasher, format_text("%d", pooled->rewrite.replaces.start));
    return hasher_end(hasher);
}

/* NULL stands for the common starter's spelling. For practice, it is never the one that is graded. */
static const PoolBug *draw_spelling(const Starter *common, Deal deal, int number) {
    const PoolBug *graded = deal.practice && deal.student
                                ? draw_spelling(common, (Deal){deal.student, 0}, number)
                                : NULL,
                  *drawn = NULL;
    const char *highest = deal.practice && !graded ? "" : lot(common, deal, number, NULL);
    for (const PoolBug *one = common->pool.items; one < common->pool.items + common->pool.count; one++)
        if (one->instead_of == number && one != graded && strcmp(lot(common, deal, number, one), highest) > 0)
            highest = lot(common, deal, number, drawn = one);
    return drawn;
}

static const PoolBug *draw_for_practice(const Starter *common, Deal deal, const Hand *hand) {
    const PoolBug *drawn = NULL;
    for (const PoolBug *one = common->pool.items; one < common->pool.items + common->pool.count; one++) {
        bool is_free = !one->instead_of;
        for (size_t i = 0; i < hand->count; i++)
            is_free &= hand->items[i]->bug.file != one->bug.file ||
                       !spans_touch(hand->items[i]->rewrite.replaces, one->rewrite.replaces);
        if (is_free && (!drawn || strcmp(lot(common, deal, 0, one), lot(common, deal, 0, drawn)) > 0))
            drawn = one;
    }
    return drawn;
}

Starter starter_dealt(const Starter *common, Deal deal) {
    if (!is_dealt(deal)) return *common;
    Hand hand = {0};
    for (int turn = 1; turn <= (int)common->bugs.count + (deal.practice ? PRACTICE_BUGS : 0); turn++) {
        const PoolBug *drawn = turn <= (int)common->bugs.count ? draw_spelling(common, deal, turn)
                                                               : draw_for_practice(common, deal, &hand);
        if (drawn) LIST_ADD(hand, drawn);
    }
    Starter starter = with_hand(common, &hand);
    starter.deal = deal;
    const char *line = format_text(DEALT "%s%s%s. */",
                                   deal.practice ? format_text(" as practice set %d", deal.practice) : "",
                                   deal.student ? " to " : "", deal.student ? deal.student : "");
    for (StarterFile *file = starter.files.items; file < starter.files.items + starter.files.count; file++) {
        if (is_code_file(file->name)) WORDS_ADD(&file->lines, "", line);
        *file = starter_file(file->name, file->lines);
    }
    return starter;
}

const char *deal_id(const char *id) {
    char *plain = format_text("%s", id + strspn(id, " "));
    for (size_t end = strlen(plain); end && plain[end - 1] == ' ';) plain[--end] = '\0';
    bool is_sound = *plain && strlen(plain) <= LONGEST_ID && json_string(plain);
    for (char *at = plain; *at; at++) {
        is_sound &= !iscntrl((unsigned char)*at) && !strchr("*\\", *at);
        if (isascii(*at)) *at = (char)tolower(*at);
    }
    return is_sound ? plain : NULL;
}

const char *deal_student(const char *id) {
    if (!deal_id(id)) fail("a student's id is one line of 1 to %d bytes, with no * or \\ in it", LONGEST_ID);
    return deal_id(id);
}

/* A formatter may have broken the comment, and the id is then lost. */
Deal deal_named_in(const char *text) {
    const char *line = strstr(text, DEALT);
    Match parts;
    if (!line ||
        !pattern_find(
            "^/\\* This starter was dealt( as practice set ([0-9]{1,6}))?( to ([^*\\\\]{1,100}))?\\. \\*/",
            format_text("%.*s", (int)strcspn(line, "\n"), line), &parts))
        return (Deal){0};
    return (Deal){*parts.group[4] ? json_string_value(json_lenient_string(parts.group[4])) : NULL,
                  match_number(&parts, 2)};
}

const char *without_deal_line(const char *text) {
    const char *line = strstr(text, DEALT), *end = line ? strstr(line, "*/") : NULL;
    return end ? format_text("%.*s%s", (int)(line - text), text, end + strlen("*/")) : text;
}
