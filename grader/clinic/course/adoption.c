#include "clinic/course/adoption.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/build/build.h"
#include "clinic/judge/manifest.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

typedef struct {
    Words cases;
    bool has_fractions, names_ranks; /* in the expected outputs */
} Survey;

/* NAME.expected or the like is a case, and NAME.in or the like beside it is its stdin. */
static void add_cases(Survey *survey, const char *folder, const char *place) {
    static const char *const input_endings[] = {"in", "input", "txt", "dat"};
    Words paths = folder_entries(joined(folder, "/", place));
    for (size_t i = 0; i < paths.count && survey->cases.count < LAB_POINTS; i++) {
        const char *name = joined(place, "/", name_of(paths.items[i])), *input = NULL;
        Match parts;
        if (!*place && is_folder(paths.items[i]) && !same_text(name, SOLUTION_FOLDER))
            add_cases(survey, folder, name);
        if (!is_file(paths.items[i]) || same_text(name, "a.out") ||
            !pattern_find("^(.+)\\.(expected|out|ans)$", name, &parts))
            continue;
        for (size_t j = 0; j < COUNT_OF(input_endings) && !input; j++)
            if (is_file(format_text("%s/%s.%s", folder, parts.group[1], input_endings[j])))
                input = format_text("%s.%s", parts.group[1], input_endings[j]);
        const char *text = read_plain_file(paths.items[i], NULL);
        survey->has_fractions |= text && pattern_find("[0-9](\\.|[eE][-+])[0-9]", text, NULL);
        survey->names_ranks |= text && pattern_find("([Rr]ank|[Pp]rocess|[Pp]rocessor) *[1-9]", text, NULL);
        WORDS_ADD(&survey->cases,
                  json_dumps(json_pack("{so s[] so* so}", "name", json_lenient_string(parts.group[1]),
                                       "arguments", "stdin", input ? json_lenient_string(input) : NULL,
                                       "expected", json_lenient_string(name)),
                             0));
    }
}

const char *first_manifest(const char *folder) {
    Words paths = folder_entries(folder), own = {0}, reference = {0};
    bool uses_mpi = false, uses_floats = false;
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = name_of(paths.items[i]),
                   *text = is_source_file(name) ? read_file(paths.items[i], NULL) : NULL;
        if (!text) continue;
        uses_mpi |= pattern_find("\\bMPI_Init", text, NULL);
        uses_floats |= pattern_find("%[-+ 0-9.*]*[lL]?[feg]|cout", text, NULL);
        WORDS_ADD(pattern_find("(^|[-_.])([Ss]ol(ution|n)?|[Rr]ef(erence)?|[Aa]nswers?)[-_.]", name, NULL)
                      ? &reference
                      : &own,
                  name);
    }
    if (!own.count && !reference.count) return NULL;
    if (!own.count) own = reference, reference = (Words){0};
    Survey survey = {0};
    add_cases(&survey, folder, "");
    Words cases = survey.cases;
    const char *rules = format_text(
        "%s%s", (cases.count ? survey.has_fractions : uses_floats) ? "  \"tolerance\": 1e-5,\n" : "",
        uses_mpi && survey.names_ranks ? "  \"any_order\": true,\n" : "");
    if (!cases.count) WORDS_ADD(&cases, "{\"name\": \"first\", \"arguments\": []}");
    const char *listed = NULL;
    for (size_t i = 0; i < cases.count; i++) listed = joined(listed, ",\n    ", cases.items[i]);
    return format_text("{\n  \"format\": 2,\n  \"title\": %s,\n  \"files\": %s,\n%s  \"ranks\": %d,\n%s  "
                       "\"cases\": [\n    %s\n  ]\n}\n",
                       json_dumps(json_lenient_string(name_of(real_path(folder))), JSON_ENCODE_ANY),
                       json_dumps(words_to_json(&own), 0),
                       reference.count
                           ? format_text("  \"reference\": %s,\n", json_dumps(words_to_json(&reference), 0))
                           : "",
                       uses_mpi ? 4 : 1, rules, listed);
}
