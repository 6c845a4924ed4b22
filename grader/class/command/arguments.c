#include "class/command/arguments.h"

#include "base/text.h"
#include "clinic/cli/command_line.h"
#include "clinic/cli/options.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>

static _Noreturn void print_help(const Syntax *syntax) {
    syntax_print(syntax);
    exit(EXIT_SUCCESS);
}

static void take(json_t *arguments, const char *name, Takes takes, const char *text) {
    if (takes == TAKES_PATH || takes == TAKES_PATHS) text = real_path(text);
    json_t *value = takes == TAKES_NOTHING ? json_true() : json_string(text);
    if (!value) fail("\"%s\" is not UTF-8", text);
    if (takes != TAKES_TEXTS && takes != TAKES_PATHS) {
        json_object_set_new(arguments, name, value);
        return;
    }
    if (!json_object_get(arguments, name)) json_object_set_new(arguments, name, json_array());
    json_array_append_new(json_object_get(arguments, name), value);
}

json_t *arguments_parse(int count, char **words, const Syntax *syntax) {
    KnownOptions known = {0};
    for (const Option *option = syntax->options; option->name; option++) {
        LIST_ADD(known,
                 (KnownOption){format_text("--%s", option->name), option->takes != TAKES_NOTHING, option});
        if (same_text(option->name, "out")) LIST_ADD(known, (KnownOption){"-o", true, option});
    }
    CommandLine line = command_line_read(count, words, &known);
    if (line.wants_help) print_help(syntax);
    json_t *arguments = json_object();
    for (size_t i = 0; i < line.options.count; i++) {
        const Option *option = line.options.items[i].meaning;
        take(arguments, option->name, option->takes, line.options.items[i].value);
    }
    words_extend(&line.operands, &line.arguments);
    for (size_t i = 0; i < line.operands.count; i++)
        take(arguments, "operands", TAKES_TEXTS, line.operands.items[i]);
    return arguments;
}

const char *argument_text(const json_t *arguments, const char *name) {
    return json_string_value(json_object_get(arguments, name));
}

int64_t argument_number(const json_t *arguments, const char *name, int64_t least, int64_t most,
                        int64_t otherwise) {
    const char *text = argument_text(arguments, name);
    return text ? option_number(format_text("--%s", name), text, least, most) : otherwise;
}

uint32_t argument_seed(const json_t *arguments) {
    return options_seed(&(Options){.seed = argument_number(arguments, "seed", 0, UINT32_MAX, -1)});
}
