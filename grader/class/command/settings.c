#include "class/command/settings.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/command/arguments.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static char *last_path(const char *store) { return format_text("%s/options.json", store); }
static char *lab_path(const char *store, const char *lab) {
    return format_text("%s/options/%s.json", store, lab);
}
static char *copy_path(const char *store, const char *path) {
    return format_text("%s/copies/%.16s/%s", store, hash_text(path), name_of(path));
}

static json_t *read_settings(const char *path) {
    json_t *settings = is_file(path) ? json_load_file(path, 0, NULL) : json_object();
    if (!json_is_object(settings))
        fail("%s is damaged. It holds the options of the last run: delete it, and give them all again", path);
    return settings;
}

static const char *lab_name(const char *lab) {
    return name_of(strchr(lab, '/') || *lab == '.' ? real_path(lab) : lab);
}

/* Version 1.0 kept only the last run's. The seed is the same for all labs, or nothing could be resumed. */
static json_t *earlier_settings(const json_t *given, const char *store) {
    json_t *last = read_settings(last_path(store));
    Words labs = words_at(given, "lab"), last_labs = words_at(last, "lab");
    if (labs.count == 0 || (last_labs.count == 0 && !is_folder(format_text("%s/options", store))))
        return last;
    for (size_t i = 0; i < labs.count; i++)
        if (is_file(lab_path(store, lab_name(labs.items[i]))))
            return read_settings(lab_path(store, lab_name(labs.items[i])));
    for (size_t i = 0; i < labs.count; i++)
        for (size_t j = 0; j < last_labs.count; j++)
            if (same_text(lab_name(labs.items[i]), lab_name(last_labs.items[j]))) return last;
    return json_pack("{sO*}", "seed", json_object_get(last, "seed"));
}

static void unset_options(json_t *earlier, const Words *names) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i] + strspn(names->items[i], "-");
        const Option *option = grade_syntax.options;
        while (option->name && !same_text(option->name, name)) option++;
        if (!option->name) fail("--unset takes the name of an option, such as deadline, not \"%s\"", name);
        json_object_del(earlier, name);
    }
}

static const char *as_typed(const json_t *arguments, const Option *option) {
    const char *text = argument_text(arguments, option->name), *typed = "";
    Words values = words_at(arguments, option->name);
    WORDS_ADD(&values, text);
    for (size_t i = 0; i < values.count; i++)
        typed = format_text("%s --%s %s", typed, option->name, shell_word(values.items[i]));
    return values.count > 0 ? typed : format_text(" --%s", option->name);
}

/* Naming one more column should not take the others' names away. The later of two for a role counts. */
static void add_earlier_headings(json_t *arguments, const json_t *earlier) {
    json_t *headings = json_deep_copy(json_object_get(earlier, "heading")),
           *given = json_object_get(arguments, "heading");
    if (!headings || !given) return;
    Words now = words_at(arguments, "heading");
    for (size_t i = json_array_size(headings); i-- > 0;)
        if (words_hold(&now, json_string_value(json_array_get(headings, i)))) json_array_remove(headings, i);
    json_array_extend(headings, given);
    json_object_set_new(arguments, "heading", headings);
}

json_t *settings_with_earlier(json_t *given, const char *store) {
    json_t *earlier = earlier_settings(given, store), *arguments = json_deep_copy(given);
    Words unset = words_at(given, "unset");
    unset_options(earlier, &unset);
    add_earlier_headings(arguments, earlier);
    bool is_rerun = argument_text(given, "student") || !json_object_get(given, "operands");
    const char *taken = "";
    for (const Option *option = grade_syntax.options; option->name; option++) {
        json_t *value = json_object_get(earlier, option->name);
        if (!value || json_object_get(given, option->name) || option->lasts == LASTS_ONCE ||
            (option->lasts == LASTS_FOR_A_RERUN && !is_rerun))
            continue;
        json_object_set(arguments, option->name, value);
        if (!same_text(option->name, "seed")) taken = format_text("%s%s", taken, as_typed(earlier, option));
    }
    if (*taken) printf("As before:%s\n", taken);
    if (!getenv("TZ") && argument_text(earlier, "zone")) setenv("TZ", argument_text(earlier, "zone"), 1);
    tzset();
    json_object_set_new(arguments, "seed", json_sprintf("%u", argument_seed(arguments)));
    return arguments;
}

const char *settings_last_download(const char *store) {
    Words operands = words_at(read_settings(last_path(store)), "operands");
    return operands.count > 0 ? operands.items[0] : NULL;
}

const char *settings_file(const json_t *arguments, const char *option, const char *store) {
    const char *path = argument_text(arguments, option);
    if (!path || is_file(path) || !is_file(copy_path(store, path))) return path;
    printf("%s is gone, so the copy from the last run is used.\n", path);
    return copy_path(store, path);
}

void settings_keep(const json_t *arguments, const char *store, const Words *labs) {
    json_t *kept = json_deep_copy(arguments), *named_labs = json_object_get(kept, "lab");
    for (const Option *option = grade_syntax.options; option->name; option++) {
        const char *path = argument_text(arguments, option->name);
        if (option->lasts == LASTS_ONCE) json_object_del(kept, option->name);
        if (option->takes != TAKES_PATH || !path || !is_file(path)) continue;
        ParcelFile file = parcel_read(path, path);
        save_bytes(copy_path(store, path), file.bytes, file.size);
    }
    /* The next run may be made from another folder. */
    for (size_t i = 0; i < json_array_size(named_labs); i++) {
        const char *lab = json_string_value(json_array_get(named_labs, i));
        if (strchr(lab, '/') || !lab_is_the_kits(lab_find_folder(lab)))
            json_array_set_new(named_labs, i, json_lenient_string(lab_find_folder(lab)));
    }
    if (getenv("TZ")) json_object_set_new(kept, "zone", json_lenient_string(getenv("TZ")));
    for (size_t i = 0; i < labs->count; i++) save_json(lab_path(store, labs->items[i]), kept);
    save_json(last_path(store), kept);
}
