#include "clinic/build/warnings.h"

#include "base/text.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 20 };

static const char usual_idea[] = "The compiler accepts this, but it is seldom what was meant.";
static const char pointer_idea[] =
    "A pointer is an address of 8 bytes, and an int holds a number of 4. One cannot stand for the other: "
    "check for a missing * or &, or for the wrong type in a declaration.";

/* `text`, if any, must be in the message too. */
static const struct {
    const char *option, *text, *idea;
    bool on_by_default;
} gcc_warnings[] = {
    {"uninitialized", "", "A variable holds garbage until it is set.", false},
    {"maybe-uninitialized", "may be used uninitialized$", "A variable holds garbage until it is set.", false},
    {"parentheses", "assignment used as truth|comparisons like|comparison in operand|ambiguous",
     "= assigns and == compares. Where operators are mixed, they may not bind as you read them.", false},
    {"format", "",
     "Each conversion in a format needs an argument of its own type: %d an int, %ld a long, %f a double.",
     false},
    {"format-extra-args", "", NULL, true},
    {"return-type", "no return|control reaches",
     "Every path through a function that has a result must end in a return statement.", false},
    {"int-conversion", "", pointer_idea, true},
    {"pointer-to-int-cast", "", pointer_idea, true},
    {"int-to-pointer-cast", "", pointer_idea, true},
    {"incompatible-pointer-types", "", "The memory is then read as another type than it holds.", true},
    {"implicit-function-declaration", "",
     "Include the header that declares it. Without that, C takes its result for an int.", true},
    {"sizeof-pointer-memaccess", "", NULL, false},
    {"sizeof-pointer-div", "", NULL, false},
    {"sizeof-array-argument", "", NULL, true},
    {"memset-transposed-args", "", NULL, false},
    {"memset-elt-size", "", NULL, false},
    {"return-local-addr", "", "A local variable ends when its function returns.", true},
    {"div-by-zero", "", NULL, true},
    {"overflow", "", NULL, true},
    {"shift-count-overflow", "", NULL, true},
    {"sequence-point", "", NULL, false},
    {"bool-compare", "", NULL, false},
    {"tautological-compare", "", NULL, false},
    {"logical-not-parentheses", "", NULL, false},
};

/* nvcc rewrites the layout of a file before gcc sees it, and has its own forms of these. */
static const char *const plain_file_warnings[] = {"misleading-indentation", "empty-body", "unused-value"};

/* nvcc's numbers for: never used, set but never used, unreachable, a change of sign, a pointless comparison,
 * and the constructor of a __shared__ barrier, which is meant not to run. */
static const char harmless_nvcc_warnings[] = "177 550 111 128 68 186 20054";

void add_warning_flags(Words *host_flags, bool is_cuda) {
    for (size_t i = 0; i < COUNT_OF(gcc_warnings); i++)
        if (!gcc_warnings[i].on_by_default)
            WORDS_ADD(host_flags, format_text("-W%s", gcc_warnings[i].option));
    for (size_t i = 0; i < COUNT_OF(plain_file_warnings) && !is_cuda; i++)
        WORDS_ADD(host_flags, format_text("-W%s", plain_file_warnings[i]));
}

/* NULL for one that is not shown. */
static const char *gcc_idea(const char *option, const char *message) {
    for (size_t i = 0; i < COUNT_OF(gcc_warnings); i++)
        if (same_text(gcc_warnings[i].option, option) && pattern_find(gcc_warnings[i].text, message, NULL))
            return gcc_warnings[i].idea ? gcc_warnings[i].idea : usual_idea;
    for (size_t i = 0; i < COUNT_OF(plain_file_warnings); i++)
        if (same_text(plain_file_warnings[i], option)) return usual_idea;
    return NULL;
}

/* gcc writes FILE:LINE:COLUMN: warning: TEXT [-WOPTION], and nvcc FILE(LINE): warning #NUMBER-D: TEXT. */
static bool read_warning(const char *line, Finding *warning) {
    Match match;
    const char *idea = NULL;
    if (pattern_find("^(.+):([0-9]+):([0-9]+): warning: (.*) \\[-W([a-z-]+)=?\\]$", line, &match))
        idea = gcc_idea(match.group[5], match.group[4]);
    else if (pattern_find("^(.+)\\(([0-9]+)\\)(): warning #([0-9]+)-D: (.*)$", line, &match) &&
             !has_word(harmless_nvcc_warnings, match.group[4]))
        idea = usual_idea;
    if (!idea) return false;
    bool from_gcc = match.group[3][0], has_column = from_gcc && !ends_with(match.group[1], ".cu");
    *warning = (Finding){.kind = KIND_COMPILER_WARNING,
                         .place = {real_path(match.group[1]), match_number(&match, 2),
                                   has_column ? match_number(&match, 3) : 0}};
    finding_say(warning->message, "%s", match.group[from_gcc ? 4 : 5]);
    finding_say(warning->idea, "%s", idea);
    return true;
}

static bool is_students(const Build *build, const char *file) {
    return build->student_files.count ? words_hold(&build->student_files, file) : !toolchain_owns(file);
}

void read_warnings(const char *log, const Build *build, Findings *warnings) {
    char *text = format_text("%s", log), *rest = text;
    for (const char *line; warnings->count < MOST_WARNINGS && (line = next_line(&rest));) {
        Finding warning;
        if (!strstr(line, ": warning") || !read_warning(line, &warning) ||
            !is_students(build, warning.place.file))
            continue;
        bool is_new = true;
        for (size_t i = 0; i < warnings->count; i++) is_new &= !findings_alike(&warnings->items[i], &warning);
        if (is_new) LIST_ADD(*warnings, warning);
    }
    free(text);
}
