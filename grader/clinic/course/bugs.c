#include "clinic/course/bugs.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/judge/authored.h"
#include "clinic/system/files.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <string.h>

enum { BUGS_FORMAT = 1 };

/* A bug as its author wrote it. */
typedef struct {
    Bug bug;
    const char *where; /* begins an error in it */
    const char *at;    /* a text on the line of its finding, or NULL */
    const char *find;
    int instead_of; /* as in PoolBug */
    Words planted;  /* the lines that take the place of the cure */
} Planting;

typedef LIST(Planting) Plantings;

static int line_of(const char *text, const char *at) {
    int line = 0;
    for (; text < at; text++) line += *text == '\n';
    return line;
}

/* Cut down to the lines that differ, as diff would show it. */
static Rewrite rewrite_between(size_t file, Words before, Words after) {
    size_t first = 0;
    while (first < before.count && first < after.count && same_text(before.items[first], after.items[first]))
        first++;
    while (before.count > first && after.count > first &&
           same_text(before.items[before.count - 1], after.items[after.count - 1]))
        before.count--, after.count--;
    return (Rewrite){file, {(int)first, (int)before.count}, {after.items + first, after.count - first, 0}};
}

static void read_edit(Planting *planting, const Starter *solution, const char *file, const char *replace) {
    Bug *bug = &planting->bug;
    for (bug->file = 0;
         bug->file < solution->files.count && !same_text(solution->files.items[bug->file].name, file);)
        bug->file++;
    if (bug->file == solution->files.count)
        fail("%s: %s is not among the \"files\" of lab.json", planting->where, file);
    const char *text = solution->files.items[bug->file].text, *find = planting->find,
               *at = *find ? strstr(text, find) : NULL;
    if (!at || strstr(at + 1, find))
        fail("%s: the text of \"find\" must occur once in the solution's %s, and %s", planting->where, file,
             at ? "occurs more often. Make it longer" : "does not occur there");
    Rewrite edit = rewrite_between(
        bug->file, solution->files.items[bug->file].lines,
        text_lines(format_text("%.*s%s%s", (int)(at - text), text, replace, at + strlen(find))));
    if (span_length(edit.replaces) == 0 && edit.lines.count == 0)
        fail("%s: \"replace\" changes nothing", planting->where);
    bug->cure = edit.replaces;
    planting->planted = edit.lines;
}

static void read_symptom(Planting *planting, const Manifest *manifest, json_t *json) {
    const char *where = planting->where;
    Bug *bug = &planting->bug;
    if (!pattern_find("^[a-z][a-z0-9-]*$", bug->name, NULL))
        fail("%s: a name has small letters, digits and hyphens, and starts with a letter", where);
    const char *fault = symptom_from_json(json, &bug->symptom), *shown_in = bug->symptom.smallest_case;
    if (fault) fail("%s: %s", where, fault);
    int namesakes = 0;
    for (size_t i = 0; i < manifest->cases.count; i++)
        namesakes += same_text(shown_in, manifest->cases.items[i].name);
    if (shown_in && namesakes != 1)
        fail("%s: lab.json has %s case \"%s\"", where, namesakes ? "more than one" : "no", shown_in);
    if (bug->symptom.kind == KIND_WRONG_ANSWER && planting->at)
        fail("%s: a wrong answer has no line, so give \"case\" in place of \"at\"", where);
    if (bug->symptom.kind != KIND_WRONG_ANSWER && bug->symptom.kind != KIND_METHOD && !planting->at)
        fail("%s: it needs \"at\", a text on the line of its finding", where);
    Words explanation = words_at(json, "explanation");
    if (json_object_get(json, "explanation") && explanation.count == 0)
        fail("%s: \"explanation\" must list its paragraphs, in brackets", where);
    for (size_t i = 0; i < explanation.count; i++)
        bug->explanation = joined(bug->explanation, "\n\n", explanation.items[i]);
}

static Planting begin_planting(const char *where, const json_t *json) {
    return (Planting){
        .where = *text_at(json, "name") ? format_text("%s (\"%s\")", where, text_at(json, "name")) : where};
}

static Planting read_bug(const Starter *solution, const Manifest *manifest, const char *where, json_t *json) {
    Planting planting = begin_planting(where, json);
    const char *file = solution->files.items[0].name, *replace = NULL, *of_symptom = NULL;
    json_t *list = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss ss s?s ss ss ss s?s s?s so so}", "name",
                       &planting.bug.name, "title", &planting.bug.title, "file", &file, "find",
                       &planting.find, "replace", &replace, "kind", &of_symptom, "at", &planting.at, "case",
                       &of_symptom, "hints", &list, "explanation", &list) != 0)
        fail("%s: %s", planting.where, plain_json_error(json, &error));
    read_symptom(&planting, manifest, json);
    read_edit(&planting, solution, file, replace);
    return planting;
}

/* The last line that begins at the margin and names a function, up to the bug's own. */
static const char *function_around(const StarterFile *file, int line) {
    Match head;
    for (; line >= 0; line--)
        if ((size_t)line < file->lines.count &&
            pattern_find("^[A-Za-z_][^(]*\\b([A-Za-z_][A-Za-z0-9_]*)\\(", file->lines.items[line], &head))
            return format_text("the function %s in %s", head.group[1], file->name);
    return file->name;
}

/* A hint that is left out, or null, is that of the bug which this is a spelling of; or else a general one. */
static json_t *with_every_hint(json_t *json, const Planting *planting, const Starter *solution,
                               const Bug *usual) {
    const Bug *bug = &planting->bug;
    const char *const general[HINT_STEPS] = {
        same_text(text_at(json, "kind"), finding_kind_name(KIND_WRONG_ANSWER))
            ? "Follow the smallest failing input through the code on paper. What does it have that the "
              "passing cases lack?"
            : "The report ends with the rule that is broken. The line that it names may only be where that "
              "shows.",
        format_text("Read %s, line by line.",
                    function_around(&solution->files.items[bug->file], bug->cure.start)),
        format_text("Look for this: %s.", bug->title)};
    json_t *whole = json_copy(json), *hints = json_array(), *own = json_object_get(json, "hints");
    if (own && json_array_size(own) != HINT_STEPS) return json;
    for (size_t step = 0; step < HINT_STEPS; step++) {
        json_t *hint = json_array_get(own, step);
        json_array_append(hints, hint && !json_is_null(hint)
                                     ? hint
                                     : json_string(usual ? usual->symptom.hints[step] : general[step]));
    }
    json_object_set_new(whole, "hints", hints);
    return whole;
}

static Planting read_pool_bug(const Starter *solution, const Manifest *manifest, const char *where,
                              json_t *json, const Plantings *usual) {
    Planting planting = begin_planting(where, json);
    const char *file = NULL, *other = NULL, *replace = NULL, *of_symptom = NULL;
    json_t *list = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss ss s?s s?s s?s ss ss s?s s?s s?o s?o}", "name",
                       &planting.bug.name, "title", &planting.bug.title, "instead_of", &other, "file", &file,
                       "find", &planting.find, "replace", &replace, "kind", &of_symptom, "at", &planting.at,
                       "case", &of_symptom, "hints", &list, "explanation", &list) != 0)
        fail("%s: %s", planting.where, plain_json_error(json, &error));
    for (size_t i = 0; i < usual->count; i++)
        if (same_text(usual->items[i].bug.name, other)) planting.instead_of = (int)i + 1;
    if (other && !planting.instead_of)
        fail("%s: \"instead_of\" must name one of the \"bugs\", and none is called \"%s\"", planting.where,
             other);
    if (!other && !planting.find)
        fail("%s: it needs \"instead_of\", or a \"find\" of its own", planting.where);
    const Planting *spelt = planting.instead_of ? &usual->items[planting.instead_of - 1] : NULL;
    if (spelt && (file || planting.find))
        fail("%s: leave out \"file\" and \"find\". With \"instead_of\", they come from that bug",
             planting.where);
    if (spelt) planting.find = spelt->find;
    read_edit(&planting, solution, file ? file : solution->files.items[spelt ? spelt->bug.file : 0].name,
              replace);
    read_symptom(&planting, manifest, with_every_hint(json, &planting, solution, spelt ? &spelt->bug : NULL));
    return planting;
}

/* Spellings of one bug are never dealt together, and a deal keeps bugs for practice apart. */
static void refuse_clash(const Planting *planting, const Plantings *earlier) {
    for (const Planting *one = earlier->items; one < earlier->items + earlier->count; one++) {
        if (same_text(planting->bug.name, one->bug.name))
            fail("%s: an earlier bug has that name", planting->where);
        if (planting->instead_of != one->instead_of && planting->bug.file == one->bug.file &&
            spans_touch(planting->bug.cure, one->bug.cure))
            fail("%s: an unchanged line must lie between it and \"%s\"", planting->where, one->bug.name);
    }
}

/* Turns one file of the solution into the starter's. */
static void plant_in(StarterFile *file, size_t index, const Plantings *plantings) {
    Words lines = {0};
    for (int line = 0; line <= (int)file->lines.count; line++) {
        for (Planting *one = plantings->items; one < plantings->items + plantings->count; one++) {
            if (one->bug.file != index || one->bug.cure.start != line) continue;
            one->bug.place = (LineSpan){(int)lines.count, (int)(lines.count + one->planted.count)};
            words_extend(&lines, &one->planted);
            line = one->bug.cure.end;
        }
        if (line < (int)file->lines.count) LIST_ADD(lines, file->lines.items[line]);
    }
    *file = starter_file(file->name, lines);
}

static void place_finding(const Starter *starter, const Planting *planting, Bug *bug) {
    int found = 0;
    bug->symptom_file = bug->file;
    if (!planting->at) return;
    for (size_t i = 0; i < starter->files.count && *planting->at; i++) {
        const char *text = starter->files.items[i].text;
        for (const char *at = text; (at = strstr(at, planting->at)); at++, found++)
            bug->symptom.line = line_of(text, at) + 1, bug->symptom_file = i;
    }
    if (found != 1)
        fail("%s: the text of \"at\" must occur once in the starter, and occurs %d times", planting->where,
             found);
}

/* The findings have no lines yet. */
static Starter plant(const Starter *solution, const Plantings *plantings) {
    size_t files = solution->files.count;
    Starter starter = {.folder = solution->folder,
                       .files = {allocate(files, sizeof(StarterFile)), files, files}};
    for (size_t i = 0; i < files; i++) {
        starter.files.items[i] = solution->files.items[i];
        plant_in(&starter.files.items[i], i, plantings);
    }
    for (size_t i = 0; i < plantings->count; i++) LIST_ADD(starter.bugs, plantings->items[i].bug);
    return starter;
}

static PoolBug plant_pool_bug(const Starter *solution, const Starter *common, const Plantings *usual,
                              Planting one) {
    Plantings with = {0};
    for (size_t i = 0; i < usual->count; i++)
        if ((int)i + 1 != one.instead_of) LIST_ADD(with, usual->items[i]);
    LIST_ADD(with, one);
    Starter other = plant(solution, &with);
    size_t file = one.bug.file;
    PoolBug pooled = {rewrite_between(file, common->files.items[file].lines, other.files.items[file].lines),
                      with.items[with.count - 1].bug, one.instead_of};
    place_finding(&other, &one, &pooled.bug);
    return pooled;
}

Starter plant_bugs(const char *lab_folder, const char *solution_folder) {
    Manifest manifest = manifest_read(lab_folder);
    Starter solution = {.folder = lab_folder};
    for (size_t i = 0; i < manifest.files.count; i++)
        LIST_ADD(solution.files,
                 starter_file(manifest.files.items[i],
                              file_lines(format_text("%s/%s", solution_folder, manifest.files.items[i]))));
    if (!solution.files.items) fail("%s: \"files\" names no file to plant bugs in", manifest.path);
    const char *path = format_text("%s/" BUGS_FILE, solution_folder);
    json_t *json = read_authors_json(path), *bugs = json_object_get(json, "bugs"),
           *pool = json_object_get(json, "pool");
    if (int_at(json, "format") != BUGS_FORMAT || !json_is_array(bugs) || (pool && !json_is_array(pool)))
        fail("%s must look like {\"format\": %d, \"bugs\": [...], \"pool\": [...]}", path, BUGS_FORMAT);

    Plantings usual = {0}, all = {0};
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        Planting one =
            read_bug(&solution, &manifest, format_text("%s: bug %zu", path, i + 1), json_array_get(bugs, i));
        one.instead_of = (int)i + 1;
        refuse_clash(&one, &all);
        LIST_ADD(usual, one);
        LIST_ADD(all, one);
    }
    Starter starter = plant(&solution, &usual);
    for (size_t i = 0; i < usual.count; i++) place_finding(&starter, &usual.items[i], &starter.bugs.items[i]);
    for (size_t i = 0; i < json_array_size(pool); i++) {
        Planting one =
            read_pool_bug(&solution, &manifest, format_text("%s: bug %zu of the pool", path, i + 1),
                          json_array_get(pool, i), &usual);
        refuse_clash(&one, &all);
        LIST_ADD(all, one);
        PoolBug pooled = plant_pool_bug(&solution, &starter, &usual, one);
        LIST_ADD(starter.pool, pooled);
    }
    return starter;
}
