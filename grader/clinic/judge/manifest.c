#include "clinic/judge/manifest.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/judge/authored.h"
#include "clinic/launch/launch.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <float.h>
#include <string.h>

enum { FIRST_FORMAT = 1, PROGRAMS_FORMAT = 2, FEWEST_SHARING_RANKS = 3 };

/* Tune cases are large, and slow code must live to be told why it is slow. The steps run out first. */
enum { TUNE_STALL_STEPS = 100000000, TUNE_TOTAL_STEPS = 1000000000, TUNE_SECONDS = 180 };

typedef enum { TAKES_NUMBER, TAKES_FLAG, TAKES_CALL, TAKES_MPI, TAKES_NODES } SettingType;

/* All that a manifest may set. */
static const struct {
    const char *key;
    SettingType type;
    size_t offset; /* of a number or a flag */
    json_int_t most;
} known_settings[] = {
    {"device_memory", TAKES_NUMBER, offsetof(Settings, conditions.device_memory), INT64_MAX},
    {"devices", TAKES_NUMBER, offsetof(Settings, conditions.devices), 16},
    {"nodes", TAKES_NODES, 0, 0},
    {"failing_call", TAKES_CALL, 0, 0},
    {"failing_turn", TAKES_NUMBER, offsetof(Settings, conditions.failing_turn), INT64_MAX},
    {"stall_steps", TAKES_NUMBER, offsetof(Settings, stall_steps), INT64_MAX / 2},
    {"total_steps", TAKES_NUMBER, offsetof(Settings, total_steps), INT64_MAX / 2},
    {"mpi", TAKES_MPI, offsetof(Settings, plain_mpi), 0},
    {"reversed_warps", TAKES_FLAG, offsetof(Settings, conditions.reversed_warps), 0},
    {"own_devices", TAKES_FLAG, offsetof(Settings, own_devices), 0},
    {"profile", TAKES_FLAG, offsetof(Settings, profile), 0},
};

static const char *read_nodes(const json_t *nodes, int ranks, Conditions *conditions) {
    bool fit = json_array_size(nodes) == (size_t)ranks;
    for (int rank = 0; fit && rank < ranks; rank++) {
        const json_t *node = json_array_get(nodes, (size_t)rank);
        fit = json_is_integer(node) && json_integer_value(node) >= 0 && json_integer_value(node) < ranks;
        conditions->nodes[rank] = (int)json_integer_value(node);
    }
    conditions->placed_ranks = ranks;
    return fit ? NULL : format_text("\"nodes\" must list a node, from 0 to %d, for each rank", ranks - 1);
}

static const char *read_failing_call(const char *name, Conditions *conditions) {
    const char *names = "";
    for (FailingCall call = FAILING_NONE + 1; call < FAILING_CALLS; call++) {
        if (same_text(name, failing_call_name(call))) conditions->failing_call = call;
        names = joined(names, ", ", failing_call_name(call));
    }
    return conditions->failing_call ? NULL : format_text("\"failing_call\" must be one of %s", names);
}

static const char *read_setting(const char *key, const json_t *value, LabCase *lab_case) {
    const char *keys = "";
    size_t row = 0;
    for (; row < COUNT_OF(known_settings) && strcmp(known_settings[row].key, key) != 0; row++)
        keys = joined(keys, ", ", known_settings[row].key);
    if (row == COUNT_OF(known_settings))
        return format_text("nothing reads the setting \"%s\". The settings are: %s", key, keys);
    void *field = (char *)&lab_case->settings + known_settings[row].offset;
    switch (known_settings[row].type) {
    case TAKES_NUMBER:
        *(int64_t *)field = json_integer_value(value);
        if (json_integer_value(value) < 1)
            return format_text("\"%s\" must be a whole number, at least 1, with no quotes or point", key);
        if (json_integer_value(value) <= known_settings[row].most) return NULL;
        return format_text("\"%s\" can be at most %lld", key, known_settings[row].most);
    case TAKES_FLAG:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value) ? NULL : format_text("\"%s\" must be true or false", key);
    case TAKES_MPI:
        *(bool *)field = same_text(json_string_value(value), "plain");
        return *(bool *)field || same_text(json_string_value(value), "cuda-aware")
                   ? NULL
                   : "\"mpi\" must be \"plain\" or \"cuda-aware\"";
    case TAKES_CALL:
        return read_failing_call(json_string_value(value), &lab_case->settings.conditions);
    default:
        return read_nodes(value, lab_case->ranks, &lab_case->settings.conditions);
    }
}

static const char *read_case_settings(json_t *settings, LabCase *lab_case) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, key, value) {
        const char *fault = read_setting(key, value, lab_case);
        if (fault) return fault;
    }
    Conditions *conditions = &lab_case->settings.conditions;
    if (lab_case->settings.own_devices && !conditions->placed_ranks)
        for (; conditions->placed_ranks < lab_case->ranks; conditions->placed_ranks++)
            conditions->nodes[conditions->placed_ranks] = conditions->placed_ranks;
    return conditions->failing_turn ? read_failing_call(NULL, conditions) : NULL;
}

/* Gives a case the lab's settings and then its own, and checks all of it but the keys of its input. */
static void settle_case(LabCase *lab_case, json_t *lab_settings, json_t *settings) {
    const char *where = lab_case->where;
    if (lab_case->ranks < 1 || lab_case->ranks > MOST_RANKS)
        fail("%s: \"ranks\" must be from 1 to %d", where, MOST_RANKS);
    if (!json_is_object(lab_case->input)) fail("%s: \"input\" must be an object, in braces", where);
    if (settings && !json_is_object(settings)) fail("%s: \"settings\" must be an object, in braces", where);
    if (lab_case->kernel_bytes < 0 || lab_case->operations < 0 || lab_case->thread_operations < 0)
        fail("%s: \"kernel_bytes\" and the counts of operations cannot be negative", where);
    if (lab_case->kernel_bytes == 0 && (lab_case->operations || lab_case->thread_operations))
        fail("%s: a count of operations needs \"kernel_bytes\" beside it", where);
    json_t *both = json_object();
    json_object_update(both, lab_settings);
    json_object_update(both, settings);
    const char *fault = read_case_settings(both, lab_case);
    if (fault) fail("%s: %s%s", where, fault, settings ? "" : ". It has the settings of the whole lab");
}

/* Begins a case. Returns the keys that both kinds of lab have. */
static json_t *open_case(const Manifest *manifest, const char *path, json_t *json, LabCase *one,
                         const char **where) {
    if (!json_is_object(json)) fail("%s must be an object, in braces", *where);
    if (*text_at(json, "name")) *where = format_text("%s (\"%s\")", *where, text_at(json, "name"));
    one->where = *where;
    if (!manifest->program && !json_object_get(json, "input") &&
        (json_object_get(json, "expected") || json_object_get(json, "arguments")))
        fail("%s: \"input\" is missing. If the lab is a whole program, give it \"format\": %d", *where,
             PROGRAMS_FORMAT);
    if (!manifest->program) return json;
    if (json_object_get(json, "input"))
        fail("%s: \"input\" is for a lab with a suite. A whole program has \"stdin\" and \"inputs\"", *where);
    Words folders = {0};
    WORDS_ADD(&folders, folder_of(path), folder_of(manifest->path));
    json_t *keys = json_copy(json);
    json_object_update_missing(keys, manifest->program->defaults);
    one->program = program_case_read(json, keys, &folders, *where);
    if (one->program->seconds) one->seconds = one->program->seconds;
    json_object_set_new(keys, "input", program_case_summary(one->program));
    return keys;
}

/* An argument may name a folder that also holds the answers. */
static void withhold_answers(const Manifest *manifest, const LabCases *cases) {
    const char *folder = real_path(folder_of(manifest->path));
    const LabCases own = manifest_all_cases(manifest);
    for (const LabCase *one = cases->items; manifest->program && one < cases->items + cases->count; one++) {
        for (size_t i = 0; i < cases->count; i++)
            program_case_withhold(one->program, cases->items[i].program->expected.path);
        for (size_t i = 0; i < own.count; i++)
            program_case_withhold(one->program, own.items[i].program->expected.path);
        for (size_t i = 0; i < manifest->program->reference.count; i++)
            program_case_withhold(one->program, manifest->program->reference.items[i].path);
        program_case_withhold(one->program, format_text("%s/" SOLUTION_FOLDER, folder));
    }
}

static LabCases read_cases(const Manifest *manifest, const char *path, json_t *cases) {
    LabCases all = {0};
    int points = 0, count = (int)json_array_size(cases);
    if (count == 0) fail("%s: \"cases\" must list at least one case, in brackets", path);
    bool has_points = !manifest->program;
    for (int i = 0; i < count; i++)
        has_points |= json_object_get(json_array_get(cases, (size_t)i), "points") != NULL;
    if (count > LAB_POINTS) fail("%s: \"cases\" can list at most %d", path, LAB_POINTS);
    for (int i = 0; i < count; i++) {
        const char *where = format_text("%s: case %d", path, i + 1);
        LabCase one = {.number = i};
        json_t *settings = NULL,
               *keys = open_case(manifest, path, json_array_get(cases, (size_t)i), &one, &where);
        if (!has_points)
            json_object_set_new(keys, "points", json_integer(LAB_POINTS / count + (i < LAB_POINTS % count)));
        json_error_t error;
        if (json_unpack_ex(keys, &error, JSON_STRICT, "{ss si si so s?I s?I s?I s?o}", "name", &one.name,
                           "ranks", &one.ranks, "points", &one.points, "input", &one.input, "kernel_bytes",
                           &one.kernel_bytes, "operations", &one.operations, "thread_operations",
                           &one.thread_operations, "settings", &settings) != 0)
            fail("%s: %s", where, plain_json_error(keys, &error));
        if (one.points < 1 || one.points > LAB_POINTS)
            fail("%s: \"points\" must be from 1 to %d", where, LAB_POINTS);
        settle_case(&one, json_object_get(manifest->json, "settings"), settings);
        points += one.points;
        LIST_ADD(all, one);
    }
    if (points != LAB_POINTS) fail("%s: the cases' points add up to %d, not %d", path, points, LAB_POINTS);
    withhold_answers(manifest, &all);
    return all;
}

static void choose_sharing_cases(const LabCases *cases, json_int_t sharing_bytes) {
    LabCase *largest = NULL;
    for (LabCase *one = cases->items; one < cases->items + cases->count; one++) {
        if (one->ranks < FEWEST_SHARING_RANKS || one->kernel_bytes == 0) continue;
        if (sharing_bytes > 0 && one->kernel_bytes >= sharing_bytes) one->sharing = SHARING_BY_STUDENT;
        if (!largest || one->kernel_bytes > largest->kernel_bytes) largest = one;
    }
    if (largest && sharing_bytes <= 0) largest->sharing = SHARING_BY_DRIVER;
}

static void read_budget(Manifest *manifest, const char *where, json_t *json) {
    Budget budget = {.case_index = manifest->tune_cases.count};
    const char *measure = NULL;
    json_t *hints = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss sI s?i s?o}", "measure", &measure, "limit",
                       &budget.limit, "points", &budget.points, "hints", &hints) != 0)
        fail("%s: %s", where, plain_json_error(json, &error));
    if (hints && json_unpack(hints, "[sss!]", &budget.hints[0], &budget.hints[1], &budget.hints[2]) != 0)
        fail("%s: \"hints\" must list %d texts", where, HINT_STEPS);
    budget.measure = measure_named(measure);
    if (!budget.measure)
        fail("%s: there is no measure \"%s\". The measures are: %s", where, measure, measure_names());
    if (budget.limit < 0 || budget.points < 0 || budget.points > LAB_POINTS)
        fail("%s needs a limit of 0 or more, and 0 to %d points", where, LAB_POINTS);
    LIST_ADD(manifest->budgets, budget);
}

static void read_tune_case(Manifest *manifest, const char *where, json_t *json, json_t *lab_settings) {
    LabCase one = {.number = (int)manifest->tune_cases.count, .seconds = TUNE_SECONDS};
    json_t *budgets = NULL, *settings = NULL;
    json = open_case(manifest, manifest->path, json, &one, &where);
    int magnification = 1;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{ss si so sI s?I s?o so s?{sF sF!} s?i}", "name",
                       &one.name, "ranks", &one.ranks, "input", &one.input, "kernel_bytes", &one.kernel_bytes,
                       "float_operations", &one.operations, "settings", &settings, "budgets", &budgets,
                       "tuned", "kernel_microseconds", &one.tuned.kernels, "call_microseconds",
                       &one.tuned.total, "magnification", &magnification) != 0)
        fail("%s: %s", where, plain_json_error(json, &error));
    if (one.kernel_bytes < 1 || one.operations < 0)
        fail("%s needs a positive \"kernel_bytes\", and no negative \"float_operations\"", where);
    if (magnification < 1 || magnification > MOST_MAGNIFICATION)
        fail("%s: \"magnification\" is from 1 to %d", where, MOST_MAGNIFICATION);
    if (json_array_size(budgets) == 0) fail("%s: \"budgets\" must list at least one", where);
    one.tuned = (Elapsed){.total = from_microseconds(one.tuned.total),
                          .kernels = from_microseconds(one.tuned.kernels)};
    settle_case(&one, lab_settings, settings);
    one.settings.profile = one.settings.time.is_used = true;
    one.settings.time.magnification = magnification;
    one.settings.stall_steps = TUNE_STALL_STEPS;
    one.settings.total_steps = TUNE_TOTAL_STEPS;
    for (size_t i = 0; i < json_array_size(budgets); i++)
        read_budget(manifest, format_text("%s, budget %zu", where, i + 1), json_array_get(budgets, i));
    LIST_ADD(manifest->tune_cases, one);
}

static void read_tune_stage(Manifest *manifest, const char *path, const json_t *cases, json_t *lab_settings) {
    if (json_array_size(cases) == 0) fail("%s: \"tune\" must list at least one case", path);
    for (size_t i = 0; i < json_array_size(cases); i++)
        read_tune_case(manifest, format_text("%s: tune case %zu", path, i + 1), json_array_get(cases, i),
                       lab_settings);
    int points = 0;
    for (size_t i = 0; i < manifest->budgets.count; i++) points += manifest->budgets.items[i].points;
    if (points != LAB_POINTS) fail("%s: the budgets' points add up to %d, not %d", path, points, LAB_POINTS);
}

const char *symptom_from_json(json_t *json, Symptom *symptom) {
    const char *kind = NULL, **hints = symptom->hints;
    json_t *listed = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, 0, "{ss s?i s?s so}", "kind", &kind, "line", &symptom->line, "case",
                       &symptom->smallest_case, "hints", &listed) != 0)
        return plain_json_error(json, &error);
    if (json_unpack(listed, "[sss]", &hints[0], &hints[1], &hints[2]) != 0)
        return format_text("\"hints\" must list %d texts", HINT_STEPS);
    if (finding_kind_named(kind, &symptom->kind)) return NULL;
    return format_text("no finding is called \"%s\". `clinic explain` lists the kinds", kind);
}

json_t *symptom_to_json(const Symptom *symptom, int hint_steps) {
    json_t *hints = json_array();
    for (int step = 0; step < HINT_STEPS; step++)
        json_array_append_new(hints, json_string(step < hint_steps ? symptom->hints[step] : ""));
    return json_pack("{ss si ss* so}", "kind", finding_kind_name(symptom->kind), "line", symptom->line,
                     "case", symptom->smallest_case, "hints", hints);
}

/* An author may keep notes under keys of their own, but one that starts like ours is a slip of the pen. */
static void refuse_misspelt_keys(const char *path, json_t *manifest) {
    enum { TELLING_LETTERS = 3 };
    static const char *const known[] = {"format", "title", "files", "settings",
                                        "cases",  "bugs",  "tune",  "sharing_bytes"};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(manifest, key, value) {
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (strncasecmp(key, known[i], TELLING_LETTERS) == 0 && !json_object_get(manifest, known[i]))
                fail("%s: nothing reads the key \"%s\". Did you mean \"%s\"?", path, key, known[i]);
    }
}

static char *manifest_path(const char *lab_folder) { return format_text("%s/lab.json", lab_folder); }

static json_t *load(const char *lab_folder) {
    json_t *json = read_authors_json(manifest_path(lab_folder));
    if (int_at(json, "format") != FIRST_FORMAT && int_at(json, "format") != PROGRAMS_FORMAT)
        fail("%s: this clinic reads manifests with \"format\": %d or %d only", manifest_path(lab_folder),
             FIRST_FORMAT, PROGRAMS_FORMAT);
    return json;
}

static json_t *read_least_sizes(const char *path, json_t *sizes) {
    const char *key = NULL;
    json_t *least = NULL;
    bool sound = !sizes || json_is_object(sizes);
    json_object_foreach(sizes, key, least) sound &= json_is_integer(least) && json_integer_value(least) >= 0;
    if (!sound)
        fail("%s: \"least_sizes\" must give keys of the input their least values, as in {\"n\": 1}", path);
    return sizes;
}

static bool has_suite(const char *lab_folder, const json_t *manifest) {
    return json_object_get(json_array_get(json_object_get(manifest, "cases"), 0), "input") &&
           is_file(format_text("%s/suite.c", lab_folder));
}

Manifest manifest_read(const char *lab_folder) {
    const char *path = manifest_path(lab_folder);
    json_t *json = load(lab_folder), *files = NULL, *cases = NULL, *settings = NULL, *tune = NULL,
           *bugs = NULL;
    Manifest manifest = {.path = path, .json = json};
    if (int_at(json, "format") == PROGRAMS_FORMAT && !has_suite(lab_folder, json))
        manifest.program = whole_program_read(path, json);
    else
        refuse_misspelt_keys(path, json);
    json_int_t sharing_bytes = 0;
    json_error_t error;
    if (json_unpack_ex(json, &error, 0, "{ss so so s?o s?o s?o s?I}", "title", &manifest.title, "files",
                       &files, "cases", &cases, "settings", &settings, "tune", &tune, "bugs", &bugs,
                       "sharing_bytes", &sharing_bytes) != 0)
        fail("%s: %s", path, plain_json_error(json, &error));
    if (settings && !json_is_object(settings)) fail("%s: \"settings\" must be an object, in braces", path);
    manifest.cases = read_cases(&manifest, path, cases);
    manifest.least_sizes = read_least_sizes(path, json_object_get(json, "least_sizes"));
    manifest.student_shares_work = sharing_bytes > 0;
    if (sharing_bytes > 0 || !manifest.program) choose_sharing_cases(&manifest.cases, sharing_bytes);
    if (tune) read_tune_stage(&manifest, path, tune, settings);
    withhold_answers(&manifest, &manifest.tune_cases);

    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (!name) fail("%s: \"files\" must hold names", path);
        WORDS_ADD(&manifest.files, name);
    }
    if (manifest.files.count == 0)
        fail("%s: \"files\" names no file. It lists the student's files, as in [\"main.cu\"]", path);
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        Symptom symptom = {0};
        const char *fault = symptom_from_json(json_array_get(bugs, i), &symptom);
        if (fault) fail("%s: bug %zu: %s", path, i + 1, fault);
        LIST_ADD(manifest.symptoms, symptom);
    }
    return manifest;
}

LabCases manifest_read_cases(const char *lab_folder, const char *path, json_t *cases) {
    Manifest manifest = manifest_read(lab_folder);
    return read_cases(&manifest, path, cases);
}

LabCases manifest_all_cases(const Manifest *manifest) {
    LabCases all = {0};
    for (size_t i = 0; i < manifest->cases.count; i++) LIST_ADD(all, manifest->cases.items[i]);
    for (size_t i = 0; i < manifest->tune_cases.count; i++) LIST_ADD(all, manifest->tune_cases.items[i]);
    return all;
}

static void withhold_hints(json_t *part, int steps) {
    json_t *hints = json_object_get(part, "hints"), *inner = NULL;
    for (size_t i = (size_t)steps; i < json_array_size(hints); i++)
        json_array_set_new(hints, i, json_string(""));
    for (size_t i = 0; i < json_array_size(part); i++) withhold_hints(json_array_get(part, i), steps);
    const char *key = NULL;
    json_object_foreach(part, key, inner) withhold_hints(inner, steps);
}

static json_t *copy_to_hand_out(const Manifest *manifest) {
    json_t *json = json_deep_copy(manifest->json);
    if (manifest->program) json_object_del(json, "reference");
    return json;
}

const char *manifest_with_hints(const Manifest *manifest, int steps) {
    json_t *json = copy_to_hand_out(manifest);
    withhold_hints(json, steps);
    if (steps == 0) json_object_del(json, "bugs");
    return json_equal(json, read_authors_json(manifest->path))
               ? read_plain_file(manifest->path, NULL)
               : json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG));
}

const char *manifest_with_cases(const Manifest *manifest, json_t *cases) {
    json_t *json = copy_to_hand_out(manifest);
    json_object_set(json, "cases", cases);
    json_object_del(json, "tune");
    json_object_del(json, "bugs");
    return json_dumps(json, 0);
}
