#include "clinic/build/checks_off.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* gcc's listing of every function before the sanitizers see it, with its attributes and its lines. */
#define LISTING "functions.txt"

static const char *const attributes[] = {"no_sanitize", "no_sanitize_address", "no_sanitize_undefined",
                                         "no_address_safety_analysis"};

/* The compiler turns a check into a call of one of these, and a definition in the same file would take it. */
static const char called_by_checks[] = "^(__asan_(report_|load|store|mem|stack_|option_|handle_|alloca|init|"
                                       "set_shadow|(un)?poison_|(un)?register_)|"
                                       "__ubsan_handle_|clinic_declare_buffers$)";

/* These change what the checks see or say, and neither the compiler nor a header calls them. */
static const char controls_checks[] = "^(__asan_(unpoison_(memory|intra)|set_(error|death)|get_shadow_"
                                      "mapping)|__sanitizer_(set_|install_|annotate_)|"
                                      "__wrap_|__real_|clinic_)";

/* The sanitizer uses these itself, but only after the listing is written. So there they are the file's own.
 */
static const char unmarks_the_stack[] =
    "^ "
    "*\\[[^\"]*[^\"A-Za-z0-9_](__asan_(unpoison_stack_memory|allocas_unpoison|set_shadow_00|option_[a-z_]+))";

/* An attribute that gcc does not know is ignored, however macros put its name together. */
void keep_checks_on(Words *host_flags, Words *preprocessor) {
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        WORDS_ADD(preprocessor, format_text("-D%s=ignored_%s", attributes[i], attributes[i]),
                  format_text("-D__%s__=ignored_%s_", attributes[i], attributes[i]));
    WORDS_ADD(host_flags, "-fdump-tree-gimple-lineno-asmname=" LISTING);
}

static bool refuse(Findings *findings, Place place, const char *deed, const char *name) {
    Finding finding = {.kind = KIND_CHECKS_OFF, .place = place};
    finding_say(finding.message, "this file switches the checks off: it %s `%s`", deed, name);
    finding_say(finding.idea,
                "A lab is graded with every check on, so nothing was run. Take this out, and cure "
                "what the checks then find.");
    LIST_ADD(*findings, finding);
    return false;
}

/* A statement in the listing starts with [FILE:LINE:COLUMN]. */
static Place listed_place(const char *line, const char *source) {
    Match match;
    const char *end = strstr(line, "] ");
    if (end && pattern_find("^ *\\[(.*):([0-9]+):[0-9]+( discrim [0-9]+)?$",
                            format_text("%.*s", (int)(end - line), line), &match))
        return (Place){real_path(match.group[1]), match_number(&match, 2), 0};
    return (Place){.file = source};
}

bool functions_are_checked(const Compilation *compilation, Findings *findings) {
    if (!compilation->compiler || !compilation->recipe.is_foreign) return true;
    heed_advice(room_to_build()); /* gcc does not notice if the listing is cut short */
    FILE *listing = fopen(format_text("%s/" LISTING, compilation->folder), "re");
    if (!listing) return true; /* the file has no function, or is built without checks */
    const char *source = compilation->recipe.source, *attribute = NULL;
    char *line = NULL;
    Match match;
    Place place = {.file = source};
    bool checked = true;
    for (size_t size = 0; checked && !place.line && getline(&line, &size, listing) >= 0;) {
        if (attribute)
            place = listed_place(line, source);
        else if (starts_with(line, "__attribute__") && strstr(line, "no_sanitize") &&
                 pattern_find("(\\(\\(|, )(no_sanitize)[ ,)]", line, &match))
            attribute = format_text("%s", match.group[2]);
        else if (strstr(line, "__asan_") && pattern_find(unmarks_the_stack, line, &match))
            checked = refuse(findings, listed_place(line, source), "uses", match.group[1]);
    }
    free(line);
    fclose(listing);
    return attribute ? refuse(findings, place, "gives a function the attribute", attribute) : checked;
}

/* The first symbol that matches, or NULL. All that can match start in one of two ways. */
static const char *find_symbol(const Words *symbols, const char *pattern) {
    for (size_t i = 0; i < symbols->count; i++)
        if ((starts_with(symbols->items[i], "__") || starts_with(symbols->items[i], "clinic_")) &&
            pattern_find(pattern, symbols->items[i], NULL))
            return symbols->items[i];
    return NULL;
}

static Words needed_from_others(const Objects *objects, const Object *object) {
    Words symbols = {0};
    for (size_t i = 0; i < object->needed.count; i++) {
        const char *symbol = object->needed.items[i];
        /* The macros in our mpi.h make that call. */
        if (!student_offers(objects, symbol) && !same_text(symbol, "clinic_declare_buffers"))
            WORDS_ADD(&symbols, symbol);
    }
    return symbols;
}

bool symbols_leave_checks_alone(const Objects *objects, Findings *findings) {
    for (const Object *object = objects->items; object < objects->items + objects->count; object++) {
        if (!object->is_students) continue;
        Words defined = {0}, needed = needed_from_others(objects, object);
        words_extend(&defined, &object->offered);
        words_extend(&defined, &object->local);
        const char *symbol = find_symbol(&defined, called_by_checks);
        if (symbol)
            return refuse(findings, symbol_place(object, symbol), "has its own definition of", symbol);
        symbol = find_symbol(&needed, controls_checks);
        if (symbol) return refuse(findings, symbol_place(object, symbol), "uses", symbol);
    }
    return true;
}
