#include "clinic/cli/command_line.h"

#include "base/text.h"
#include "clinic/system/trouble.h"

#include <getopt.h>

/* What getopt returns: for an operand, and for the first of the long options. */
enum { OPERAND = 1, FIRST_LONG = 256 };

static bool is_long(const KnownOption *option) { return starts_with(option->spelling, "--"); }

static int code_of(const KnownOptions *known, size_t index) {
    return is_long(&known->items[index]) ? FIRST_LONG + (int)index : known->items[index].spelling[1];
}

CommandLine command_line_read(int count, char **words, const KnownOptions *known) {
    LIST(struct option) long_options = {0};
    const char *letters = "-:h";
    for (size_t i = 0; i < known->count; i++) {
        const KnownOption *option = &known->items[i];
        if (is_long(option))
            LIST_ADD(long_options, (struct option){option->spelling + 2,
                                                   option->takes_value ? required_argument : no_argument,
                                                   NULL, code_of(known, i)});
        else
            letters = format_text("%s%c%s", letters, code_of(known, i), option->takes_value ? ":" : "");
    }
    LIST_ADD(long_options, (struct option){"help", no_argument, NULL, 'h'});
    LIST_ADD(long_options, (struct option){0});

    CommandLine line = {0};
    for (;;) {
        const char *word = words[optind];
        int code = getopt_long(count, words, letters, long_options.items, NULL);
        if (code == -1) break;
        if (code == 'h') return (CommandLine){.wants_help = true};
        if (code == ':') fail("%s needs a value", word);
        if (code == '?') fail("%s has no option %s. See: clinic %s --help", words[0], word, words[0]);
        if (code == OPERAND) LIST_ADD(line.operands, optarg);
        for (size_t i = 0; i < known->count; i++)
            if (code == code_of(known, i))
                LIST_ADD(line.options, (GivenOption){known->items[i].meaning, optarg});
    }
    words_add(&line.arguments, (const char *const *)words + optind);
    return line;
}
