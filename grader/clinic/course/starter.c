#include "clinic/course/starter.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/course/blank.h"
#include "clinic/course/deal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

enum { RECORD_FORMAT = 1 };

static json_t *lines_to_json(const Starter *starter, size_t file, const Words *lines) {
    json_t *list = json_array();
    for (size_t i = 0; i < lines->count; i++)
        if (json_array_append_new(list, json_string(lines->items[i])) != 0)
            fail("%s/%s:%zu: this is not UTF-8", starter->folder, starter->files.items[file].name, i + 1);
    return list;
}

static json_t *bug_to_json(const Bug *bug, json_t *symptom) {
    return json_pack("{si s[ii] s[ii] so* so*}", "file", (int)bug->file, "place", bug->place.start,
                     bug->place.end, "cure", bug->cure.start, bug->cure.end, "symptom", symptom,
                     "symptom_file",
                     bug->symptom_file == bug->file ? NULL : json_integer((json_int_t)bug->symptom_file));
}

const char *starter_record(const Starter *starter, int hint_steps) {
    bool manifest_has_symptoms = manifest_read(starter->folder).symptoms.count > 0;
    json_t *files = json_array(), *bugs = json_array(), *pool = json_array();
    for (size_t i = 0; i < starter->files.count; i++) {
        const StarterFile *file = &starter->files.items[i];
        Words lines = file->lines;
        if (is_dealt(starter->deal) && is_dealt(deal_named_in(file->text))) lines.count -= DEAL_LINES;
        json_array_append_new(
            files, json_pack("{ss so}", "name", file->name, "lines", lines_to_json(starter, i, &lines)));
    }
    for (const Bug *bug = starter->bugs.items; hint_steps && bug < starter->bugs.items + starter->bugs.count;
         bug++)
        json_array_append_new(
            bugs,
            bug_to_json(bug, manifest_has_symptoms ? NULL : symptom_to_json(&bug->symptom, hint_steps)));
    for (const PoolBug *one = starter->pool.items;
         hint_steps && one < starter->pool.items + starter->pool.count; one++)
        json_array_append_new(
            pool,
            json_pack("{so si s[ii] so}", "bug",
                      bug_to_json(&one->bug, symptom_to_json(&one->bug.symptom, hint_steps)), "instead_of",
                      one->instead_of, "replaces", one->rewrite.replaces.start, one->rewrite.replaces.end,
                      "lines", lines_to_json(starter, one->bug.file, &one->rewrite.lines)));
    json_t *record = json_pack("{si so so}", "format", RECORD_FORMAT, "files", files, "bugs", bugs);
    size_t withheld = starter->withheld_bugs + (hint_steps ? 0 : starter->bugs.count);
    if (json_array_size(pool)) json_object_set(record, "pool", pool);
    if (withheld) json_object_set_new(record, "withheld_bugs", json_integer((json_int_t)withheld));
    return format_text("%s\n", json_dumps(record, JSON_INDENT(2)));
}

static bool read_lines(const json_t *json, Words *lines) {
    *lines = words_at(json, "lines");
    return json_is_array(json_object_get(json, "lines")) &&
           lines->count == json_array_size(json_object_get(json, "lines"));
}

static bool read_starter_file(Starter *starter, const json_t *json) {
    Words lines = {0};
    if (!*text_at(json, "name") || !read_lines(json, &lines)) return false;
    LIST_ADD(starter->files, starter_file(text_at(json, "name"), lines));
    return true;
}

static bool lies_within(const Starter *starter, size_t file, LineSpan span, size_t more_lines) {
    return file < starter->files.count && span.start >= 0 && span_length(span) >= 0 &&
           (size_t)span.end <= starter->files.items[file].lines.count + more_lines;
}

/* Its symptom is in the record, unless the manifest has it. */
static bool read_bug(json_t *json, const Symptom *from_manifest, Bug *bug) {
    int file = 0, symptom_file = -1;
    json_t *symptom = NULL;
    if (json_unpack(json, "{si s[ii] s[ii] s?o s?i}", "file", &file, "place", &bug->place.start,
                    &bug->place.end, "cure", &bug->cure.start, &bug->cure.end, "symptom", &symptom,
                    "symptom_file", &symptom_file) != 0)
        return false;
    bug->file = (size_t)file;
    bug->symptom_file = (size_t)(symptom_file < 0 ? file : symptom_file);
    if (from_manifest) bug->symptom = *from_manifest;
    return bug->cure.start >= 0 && (from_manifest || !symptom_from_json(symptom, &bug->symptom));
}

static bool read_common_bug(Starter *starter, json_t *json, const Manifest *manifest) {
    Bug bug = {0};
    size_t index = starter->bugs.count;
    bool sound =
        read_bug(json, index < manifest->symptoms.count ? &manifest->symptoms.items[index] : NULL, &bug);
    LIST_ADD(starter->bugs, bug);
    return sound && lies_within(starter, bug.file, bug.place, 0);
}

static bool read_pool_bug(Starter *starter, json_t *json) {
    PoolBug one = {0};
    json_t *bug = NULL;
    bool sound = json_unpack(json, "{so si s[ii]}", "bug", &bug, "instead_of", &one.instead_of, "replaces",
                             &one.rewrite.replaces.start, &one.rewrite.replaces.end) == 0 &&
                 read_bug(bug, NULL, &one.bug) && read_lines(json, &one.rewrite.lines);
    one.rewrite.file = one.bug.file;
    LIST_ADD(starter->pool, one);
    return sound && (size_t)one.instead_of <= starter->bugs.count &&
           lies_within(starter, one.bug.file, one.rewrite.replaces, 0) &&
           lies_within(starter, one.bug.file, one.bug.place, one.rewrite.lines.count);
}

static Starter read_record(const char *lab_folder) {
    Starter starter = {.folder = lab_folder};
    Manifest manifest = manifest_read(lab_folder);
    const char *path = format_text("%s/" STARTER_RECORD, lab_folder);
    json_t *files = NULL, *bugs = NULL, *pool = NULL;
    int format = 0, withheld = 0;
    bool sound = json_unpack(json_load_file(path, 0, NULL), "{si so so s?o s?i}", "format", &format, "files",
                             &files, "bugs", &bugs, "pool", &pool, "withheld_bugs", &withheld) == 0 &&
                 format == RECORD_FORMAT && json_array_size(bugs) >= manifest.symptoms.count;
    for (size_t i = 0; sound && i < json_array_size(files); i++)
        sound = read_starter_file(&starter, json_array_get(files, i));
    for (size_t i = 0; sound && i < json_array_size(bugs); i++)
        sound = read_common_bug(&starter, json_array_get(bugs, i), &manifest);
    for (size_t i = 0; sound && i < json_array_size(pool); i++)
        sound = read_pool_bug(&starter, json_array_get(pool, i));
    starter.withheld_bugs = withheld > 0 ? (size_t)withheld : 0;
    if (sound) return starter;
    if (manifest.symptoms.count > 0)
        fail(
            "%s is missing, or does not match lab.json. Take it from a fresh copy of the kit; a lab's author "
            "writes it with `clinic starters`",
            path);
    fail("%s is missing or damaged, and there is no solutions/%s/" BUGS_FILE
         " to take its place. Take it from a fresh "
         "copy of the labs. Labs are handed out without their solutions by `make release`",
         path, name_of(lab_folder));
}

/* A student's lab does not take the kit's, which may be of a later version. */
static char *solution_beside(const char *lab_folder) {
    if (path_within(lab_solution(lab_folder), lab_folder)) return lab_solution(lab_folder);
    return format_text("%s/solutions/%s", folder_of(folder_of(lab_folder)), name_of(lab_folder));
}

static bool names_bugs(const char *solution_folder) {
    return is_file(format_text("%s/" BUGS_FILE, solution_folder));
}

bool has_named_bugs(const char *lab_folder) { return names_bugs(solution_beside(lab_folder)); }

static bool needs_record(const char *lab_folder) {
    const char *home = folder_of(folder_of(lab_folder));
    return is_file(format_text("%s/" STARTER_RECORD, lab_folder)) ||
           is_file(format_text("%s/common/lab.mk", home));
}

static Starter files_as_they_are(const char *lab_folder) {
    Starter starter = {.folder = lab_folder, .is_unrecorded = true};
    Words names = manifest_read(lab_folder).files;
    for (size_t i = 0; i < names.count; i++) {
        const char *text = read_plain_file(format_text("%s/%s", lab_folder, names.items[i]), NULL);
        LIST_ADD(starter.files, starter_file(names.items[i], text_lines(text ? text : "")));
    }
    return starter;
}

Starter starter_open(const char *lab_folder) {
    if (has_named_bugs(lab_folder)) return plant_bugs(lab_folder, solution_beside(lab_folder));
    if (needs_record(lab_folder) &&
        (is_file(format_text("%s/" STARTER_RECORD, lab_folder)) || !manifest_read(lab_folder).program))
        return read_record(lab_folder);
    return files_as_they_are(lab_folder);
}

Starter starter_from_hunks(const char *lab_folder) {
    Starter starter = files_as_they_are(lab_folder);
    Manifest manifest = manifest_read(lab_folder);
    for (size_t i = 0; i < starter.files.count && manifest.symptoms.count; i++) {
        Words lines = starter.files.items[i].lines,
              solution =
                  file_lines(format_text("%s/%s", lab_solution(lab_folder), starter.files.items[i].name));
        Edits hunks = find_edits(&solution, &lines, SPACING_COUNTS);
        for (size_t j = 0; j < hunks.count; j++)
            LIST_ADD(starter.bugs, (Bug){.file = i,
                                         .place = hunks.items[j].after,
                                         .cure = hunks.items[j].before,
                                         .symptom_file = i});
    }
    if (starter.bugs.count != manifest.symptoms.count)
        fail("%s differs from its solution in %zu places, but lists %zu bugs. Is it still the starter?",
             lab_folder, starter.bugs.count, manifest.symptoms.count);
    for (size_t i = 0; i < starter.bugs.count; i++)
        starter.bugs.items[i].symptom = manifest.symptoms.items[i];
    return starter;
}

static BlankContext blank_context(const Starter *starter) {
    BlankContext context = {.given = ""};
    for (size_t i = 0; i < starter->files.count; i++)
        WORDS_ADD(&context.own_files, starter->files.items[i].name);
    const WholeProgram *program = manifest_read(starter->folder).program;
    Words paths = folder_entries(starter->folder);
    size_t in_folder = paths.count;
    for (size_t i = 0; program && i < program->given.count; i++)
        WORDS_ADD(&paths, program->given.items[i].path);
    for (size_t i = 0; i < paths.count; i++) {
        bool is_given =
            !words_hold(&context.own_files, name_of(paths.items[i])) &&
            (i >= in_folder || pattern_find("(\\.(h|hpp|cuh)|/driver\\.c)$", paths.items[i], NULL));
        const char *text = is_given ? read_file(paths.items[i], NULL) : NULL;
        if (text) context.given = joined(context.given, "\n", text);
    }
    return context;
}

Starter starter_blank(const Starter *starter) {
    BlankContext context = blank_context(starter);
    Starter blank = {.folder = starter->folder};
    for (const StarterFile *file = starter->files.items; file < starter->files.items + starter->files.count;
         file++)
        LIST_ADD(blank.files,
                 starter_file(file->name, text_lines(blank_source(file->name, file->text, &context))));
    return blank;
}

Starter starter_in_full(const Starter *starter) {
    const char *solution = lab_solution(starter->folder);
    if (has_named_bugs(starter->folder) || !names_bugs(solution)) return *starter;
    Starter common = plant_bugs(lab_counterpart(starter->folder, "labs"), solution);
    Starter own = starter_dealt(&common, starter->deal);
    own.folder = starter->folder;
    return own;
}

Bug bug_in_full(const Starter *starter, const Bug *bug) {
    Starter own = starter_in_full(starter);
    for (const Bug *named = own.bugs.items; named < own.bugs.items + own.bugs.count; named++)
        if (named->file == bug->file && named->cure.start == bug->cure.start) return *named;
    return *bug;
}
