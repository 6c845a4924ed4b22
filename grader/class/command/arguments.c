#include "class/command/arguments.h"

#include "clinic/cli/options.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <getopt.h>
#include <stdlib.h>

enum { OPERAND = 1, FIRST_OPTION = 256 };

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
    LIST(struct option) table = {0};
    for (const Option *option = syntax->options; option->name; option++)
        LIST_ADD(table, (struct option){option->name,
                                        option->takes == TAKES_NOTHING ? no_argument : required_argument,
                                        NULL, FIRST_OPTION + (int)(option - syntax->options)});
    LIST_ADD(table, (struct option){"help", no_argument, NULL, 'h'});
    LIST_ADD(table, (struct option){0});
    json_t *arguments = json_object();
    for (;;) {
        const char *word = words[optind];
        int letter = getopt_long(count, words, "-:ho:", table.items, NULL);
        if (letter == -1) break;
        if (letter == 'h') print_help(syntax);
        if (letter == ':') fail("%s needs a value", word);
        if (letter == '?') fail("%s has no option %s. See: clinic %s --help", words[0], word, words[0]);
        if (letter == OPERAND)
            take(arguments, "operands", TAKES_TEXTS, optarg);
        else if (letter == 'o')
            take(arguments, "out", TAKES_TEXT, optarg);
        else
            take(arguments, syntax->options[letter - FIRST_OPTION].name,
                 syntax->options[letter - FIRST_OPTION].takes, optarg);
    }
    for (; optind < count; optind++) take(arguments, "operands", TAKES_TEXTS, words[optind]);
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
