#include "clinic/course/starter.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

enum { RECORD_FORMAT = 1 };

const char *starter_record(const Starter *starter, int hint_steps) {
    bool manifest_has_symptoms = manifest_read(starter->folder).symptoms.count > 0;
    json_t *files = json_array(), *bugs = json_array();
    for (const StarterFile *file = starter->files.items; file < starter->files.items + starter->files.count;
         file++) {
        json_t *lines = json_array();
        for (size_t i = 0; i < file->lines.count; i++)
            if (json_array_append_new(lines, json_string(file->lines.items[i])) != 0)
                fail("%s/%s:%zu: this is not UTF-8", starter->folder, file->name, i + 1);
        json_array_append_new(files, json_pack("{ss so}", "name", file->name, "lines", lines));
    }
    for (const Bug *bug = starter->bugs.items; bug < starter->bugs.items + starter->bugs.count; bug++)
        json_array_append_new(
            bugs, json_pack("{si s[ii] s[ii] so*}", "file", (int)bug->file, "place", bug->place.start,
                            bug->place.end, "cure", bug->cure.start, bug->cure.end, "symptom",
                            manifest_has_symptoms ? NULL : symptom_to_json(&bug->symptom, hint_steps)));
    json_t *record = json_pack("{si so so}", "format", RECORD_FORMAT, "files", files, "bugs", bugs);
    return format_text("%s\n", json_dumps(record, JSON_INDENT(2)));
}

static bool read_starter_file(Starter *starter, json_t *json) {
    StarterFile file = {0};
    json_t *lines = NULL;
    if (json_unpack(json, "{ss so}", "name", &file.name, "lines", &lines) != 0) return false;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        if (!json_is_string(json_array_get(lines, i))) return false;
        LIST_ADD(file.lines, json_string_value(json_array_get(lines, i)));
    }
    file.text = join_lines(&file.lines, "\n");
    LIST_ADD(starter->files, file);
    return true;
}

/* A bug's symptom is in the record, or else in the manifest. */
static bool read_bug(Starter *starter, json_t *json, const Manifest *manifest) {
    Bug bug = {0};
    int file = 0;
    json_t *symptom = NULL;
    if (json_unpack(json, "{si s[ii] s[ii] s?o}", "file", &file, "place", &bug.place.start, &bug.place.end,
                    "cure", &bug.cure.start, &bug.cure.end, "symptom", &symptom) != 0)
        return false;
    if (starter->bugs.count < manifest->symptoms.count)
        bug.symptom = manifest->symptoms.items[starter->bugs.count];
    else if (symptom_from_json(symptom, &bug.symptom))
        return false;
    bug.file = (size_t)file;
    LIST_ADD(starter->bugs, bug);
    return bug.file < starter->files.count && bug.place.start >= 0 && bug.cure.start >= 0 &&
           span_length(bug.place) >= 0 && (size_t)bug.place.end <= starter->files.items[file].lines.count;
}

static Starter read_record(const char *lab_folder) {
    Starter starter = {.folder = lab_folder};
    Manifest manifest = manifest_read(lab_folder);
    const char *path = format_text("%s/" STARTER_RECORD, lab_folder);
    json_t *files = NULL, *bugs = NULL;
    int format = 0;
    bool sound = json_unpack(json_load_file(path, 0, NULL), "{si so so}", "format", &format, "files", &files,
                             "bugs", &bugs) == 0 &&
                 format == RECORD_FORMAT && json_array_size(bugs) >= manifest.symptoms.count;
    for (size_t i = 0; sound && i < json_array_size(files); i++)
        sound = read_starter_file(&starter, json_array_get(files, i));
    for (size_t i = 0; sound && i < json_array_size(bugs); i++)
        sound = read_bug(&starter, json_array_get(bugs, i), &manifest);
    if (sound) return starter;
    if (manifest.symptoms.count > 0)
        fail(
            "%s is missing, or does not match lab.json. Take it from a fresh copy of the kit; a lab's author "
            "writes it with `make starters`",
            path);
    fail("%s is missing or damaged, and there is no solutions/%s/" BUGS_FILE
         " to take its place. Take it from a fresh "
         "copy of the labs. Labs are handed out without their solutions by `make release`",
         path, name_of(lab_folder));
}

static char *solution_beside(const char *lab_folder) {
    return format_text("%s/solutions/%s", folder_of(folder_of(lab_folder)), name_of(lab_folder));
}

static bool names_bugs(const char *solution_folder) {
    return is_file(format_text("%s/" BUGS_FILE, solution_folder));
}

bool has_named_bugs(const char *lab_folder) { return names_bugs(solution_beside(lab_folder)); }

Starter starter_open(const char *lab_folder) {
    return has_named_bugs(lab_folder) ? plant_bugs(lab_folder, solution_beside(lab_folder))
                                      : read_record(lab_folder);
}

Starter starter_from_hunks(const char *lab_folder) {
    Starter starter = {.folder = lab_folder};
    Manifest manifest = manifest_read(lab_folder);
    for (size_t i = 0; i < manifest.files.count; i++) {
        const char *name = manifest.files.items[i];
        Words lines = file_lines(format_text("%s/%s", lab_folder, name));
        Words solution = file_lines(format_text("%s/%s", lab_counterpart(lab_folder, "solutions"), name));
        LIST_ADD(starter.files, (StarterFile){name, join_lines(&lines, "\n"), lines});
        Edits hunks = find_edits(&solution, &lines, SPACING_COUNTS);
        for (size_t j = 0; j < hunks.count; j++)
            LIST_ADD(starter.bugs,
                     (Bug){.file = i, .place = hunks.items[j].after, .cure = hunks.items[j].before});
    }
    if (starter.bugs.count != manifest.symptoms.count)
        fail("%s differs from its solution in %zu places, but lists %zu bugs. Is it still the starter?",
             lab_folder, starter.bugs.count, manifest.symptoms.count);
    for (size_t i = 0; i < starter.bugs.count; i++)
        starter.bugs.items[i].symptom = manifest.symptoms.items[i];
    return starter;
}

Bug bug_in_full(const Starter *starter, const Bug *bug) {
    const char *solution = lab_counterpart(starter->folder, "solutions");
    if (bug->name || !names_bugs(solution)) return *bug;
    Starter own =
        plant_bugs(format_text("%s/labs/%s", folder_of(folder_of(solution)), name_of(solution)), solution);
    for (const Bug *named = own.bugs.items; named < own.bugs.items + own.bugs.count; named++)
        if (named->file == bug->file && named->cure.start == bug->cure.start) return *named;
    return *bug;
}
