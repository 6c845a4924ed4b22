#include "clinic/course/starter.h"

#include "base/text.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

enum { RECORD_FORMAT = 1 };

char *starter_record_path(const char *lab_folder) { return format_text("%s/.starter.json", lab_folder); }

static json_t *manifest_list(const char *lab_folder, const char *key) {
    return json_object_get(lab_read_manifest(format_text("%s/lab.json", lab_folder)), key);
}

json_t *starter_record(const char *lab_folder) {
    const json_t *names = manifest_list(lab_folder, "files");
    json_t *files = json_array(), *bugs = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) fail("%s/lab.json: \"files\" must hold names", lab_folder);
        Words starter = file_lines(format_text("%s/%s", lab_folder, name));
        Words solution = file_lines(format_text("%s/%s", lab_counterpart(lab_folder, "solutions"), name));
        json_t *lines = json_array();
        for (size_t j = 0; j < starter.count; j++)
            if (json_array_append_new(lines, json_string(starter.items[j])) != 0)
                fail("%s/%s:%zu: this is not UTF-8", lab_folder, name, j + 1);
        json_array_append_new(files, json_pack("{ss so}", "name", name, "lines", lines));
        Edits planted = find_edits(&solution, &starter, SPACING_COUNTS);
        for (size_t j = 0; j < planted.count; j++) {
            LineSpan place = planted.items[j].after, cure = planted.items[j].before;
            json_array_append_new(bugs, json_pack("{si s[ii] s[ii]}", "file", (int)i, "place", place.start,
                                                  place.end, "cure", cure.start, cure.end));
        }
    }
    size_t listed = json_array_size(manifest_list(lab_folder, "bugs"));
    if (json_array_size(bugs) != listed)
        fail("%s differs from its solution in %zu places, but lists %zu bugs. Is it still the starter?",
             lab_folder, json_array_size(bugs), listed);
    return json_pack("{si so so}", "format", RECORD_FORMAT, "files", files, "bugs", bugs);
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

static bool read_bug(Starter *starter, json_t *recorded, json_t *listed) {
    Bug bug = {0};
    const char *kind = NULL;
    int file = 0;
    if (json_unpack(recorded, "{si s[ii] s[ii]}", "file", &file, "place", &bug.place.start, &bug.place.end,
                    "cure", &bug.cure.start, &bug.cure.end) != 0 ||
        json_unpack(listed, "{ss s?i s?s s[sss]}", "kind", &kind, "line", &bug.line, "case",
                    &bug.smallest_case, "hints", &bug.hints[0], &bug.hints[1], &bug.hints[2]) != 0 ||
        !finding_kind_named(kind, &bug.kind))
        return false;
    bug.file = (size_t)file;
    LIST_ADD(starter->bugs, bug);
    return bug.file < starter->files.count && bug.place.start >= 0 && bug.cure.start >= 0 &&
           span_length(bug.place) >= 0 && (size_t)bug.place.end <= starter->files.items[file].lines.count;
}

Starter starter_open(const char *lab_folder) {
    Starter starter = {.folder = lab_folder};
    const char *path = starter_record_path(lab_folder);
    const json_t *listed = manifest_list(lab_folder, "bugs");
    json_t *files = NULL, *bugs = NULL;
    int format = 0;
    bool sound = json_unpack(json_load_file(path, 0, NULL), "{si so so}", "format", &format, "files", &files,
                             "bugs", &bugs) == 0 &&
                 format == RECORD_FORMAT && json_array_size(bugs) == json_array_size(listed);
    for (size_t i = 0; sound && i < json_array_size(files); i++)
        sound = read_starter_file(&starter, json_array_get(files, i));
    for (size_t i = 0; sound && i < json_array_size(bugs); i++)
        sound = read_bug(&starter, json_array_get(bugs, i), json_array_get(listed, i));
    if (!sound)
        fail(
            "%s is missing, or does not match lab.json. Take it from a fresh copy of the kit; a lab's author "
            "writes it with `make starters`",
            path);
    return starter;
}
