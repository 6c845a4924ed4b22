#include "clinic/course/bugs.h"

#include "base/fields.h"
#include "base/text.h"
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
    Words planted;     /* the lines that take the place of the cure */
} Planting;

typedef LIST(Planting) Plantings;

static int line_of(const char *text, const char *at) {
    int line = 0;
    for (; text < at; text++) line += *text == '\n';
    return line;
}

/* The edit is cut down to the lines that it changes, as diff would show it. */
static void read_edit(Planting *planting, const StarterFile *solution, const char *find,
                      const char *replace) {
    const char *text = solution->text, *at = *find ? strstr(text, find) : NULL;
    if (!at || strstr(at + 1, find))
        fail("%s: the text of \"find\" must occur once in the solution's %s, and %s", planting->where,
             solution->name, at ? "occurs more often. Make it longer" : "does not occur there");
    Words before = solution->lines,
          after = text_lines(format_text("%.*s%s%s", (int)(at - text), text, replace, at + strlen(find)));
    size_t first = 0;
    while (first < before.count && first < after.count && same_text(before.items[first], after.items[first]))
        first++;
    while (before.count > first && after.count > first &&
           same_text(before.items[before.count - 1], after.items[after.count - 1]))
        before.count--, after.count--;
    if (before.count == first && after.count == first)
        fail("%s: \"replace\" changes nothing", planting->where);
    planting->bug.cure = (LineSpan){(int)first, (int)before.count};
    planting->planted = (Words){after.items + first, after.count - first, 0};
}

static Planting read_bug(const Starter *solution, const Manifest *manifest, const char *where, json_t *json) {
    Planting planting = {.where = where};
    Bug *bug = &planting.bug;
    const char *file = solution->files.items[0].name, *find = NULL, *replace = NULL, *of_symptom = NULL;
    json_t *hints = NULL, *paragraphs = NULL;
    json_error_t error;
    if (*text_at(json, "name"))
        where = planting.where = format_text("%s (\"%s\")", where, text_at(json, "name"));
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss ss s?s ss ss ss s?s s?s so so}", "name", &bug->name,
                       "title", &bug->title, "file", &file, "find", &find, "replace", &replace, "kind",
                       &of_symptom, "at", &planting.at, "case", &of_symptom, "hints", &hints, "explanation",
                       &paragraphs) != 0)
        fail("%s: %s", where, plain_json_error(&error));
    if (!pattern_find("^[a-z][a-z0-9-]*$", bug->name, NULL))
        fail("%s: a name has small letters, digits and hyphens, and starts with a letter", where);
    const char *fault = symptom_from_json(json, &bug->symptom), *shown_in = bug->symptom.smallest_case;
    if (fault) fail("%s: %s", where, fault);
    int namesakes = 0;
    for (size_t i = 0; i < manifest->cases.count; i++)
        namesakes += same_text(shown_in, manifest->cases.items[i].name);
    if (shown_in && namesakes != 1)
        fail("%s: lab.json has %s case \"%s\"", where, namesakes ? "more than one" : "no", shown_in);
    if (bug->symptom.kind == KIND_WRONG_ANSWER && planting.at)
        fail("%s: a wrong answer has no line, so give \"case\" in place of \"at\"", where);
    if (bug->symptom.kind != KIND_WRONG_ANSWER && bug->symptom.kind != KIND_METHOD && !planting.at)
        fail("%s: it needs \"at\", a text on the line of its finding", where);

    Words explanation = words_at(json, "explanation");
    if (explanation.count == 0) fail("%s: \"explanation\" must list its paragraphs, in brackets", where);
    for (size_t i = 0; i < explanation.count; i++)
        bug->explanation = joined(bug->explanation, "\n\n", explanation.items[i]);

    while (bug->file < solution->files.count && !same_text(solution->files.items[bug->file].name, file))
        bug->file++;
    if (bug->file == solution->files.count)
        fail("%s: %s is not among the \"files\" of lab.json", where, file);
    read_edit(&planting, &solution->files.items[bug->file], find, replace);
    return planting;
}

static void refuse_clash(const Planting *planting, const Planting *earlier) {
    if (same_text(planting->bug.name, earlier->bug.name))
        fail("%s: an earlier bug has that name", planting->where);
    LineSpan own = planting->bug.cure, other = earlier->bug.cure;
    if (planting->bug.file == earlier->bug.file && own.start <= other.end && other.start <= own.end)
        fail("%s: an unchanged line must lie between it and \"%s\"", planting->where, earlier->bug.name);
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
    *file = (StarterFile){file->name, join_lines(&lines, "\n"), lines};
}

static int line_of_finding(const Starter *starter, const Planting *planting) {
    int line = 0, found = 0;
    for (size_t i = 0; i < starter->files.count && *planting->at; i++) {
        const char *text = starter->files.items[i].text;
        for (const char *at = text; (at = strstr(at, planting->at)); at++, found++)
            line = line_of(text, at) + 1;
    }
    if (found != 1)
        fail("%s: the text of \"at\" must occur once in the starter, and occurs %d times", planting->where,
             found);
    return line;
}

Starter plant_bugs(const char *lab_folder, const char *solution_folder) {
    Manifest manifest = manifest_read(lab_folder);
    Starter starter = {.folder = lab_folder};
    if (manifest.files.count == 0) fail("%s/lab.json names no \"files\"", lab_folder);
    for (size_t i = 0; i < manifest.files.count; i++) {
        Words lines = file_lines(format_text("%s/%s", solution_folder, manifest.files.items[i]));
        LIST_ADD(starter.files, (StarterFile){manifest.files.items[i], join_lines(&lines, "\n"), lines});
    }

    const char *path = format_text("%s/" BUGS_FILE, solution_folder);
    json_t *json = read_authors_json(path), *bugs = json_object_get(json, "bugs");
    if (int_at(json, "format") != BUGS_FORMAT || !json_is_array(bugs))
        fail("%s must look like {\"format\": %d, \"bugs\": [...]}", path, BUGS_FORMAT);
    Plantings plantings = {0};
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        Planting one =
            read_bug(&starter, &manifest, format_text("%s: bug %zu", path, i + 1), json_array_get(bugs, i));
        for (size_t j = 0; j < i; j++) refuse_clash(&one, &plantings.items[j]);
        LIST_ADD(plantings, one);
    }

    for (size_t i = 0; i < starter.files.count; i++) plant_in(&starter.files.items[i], i, &plantings);
    for (Planting *one = plantings.items; one < plantings.items + plantings.count; one++) {
        if (one->at) one->bug.symptom.line = line_of_finding(&starter, one);
        LIST_ADD(starter.bugs, one->bug);
    }
    return starter;
}
