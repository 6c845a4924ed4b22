/* Turns UndefinedBehaviorSanitizer's reports into findings, by a table of its names for them. What is
 * harmless on every machine we run on, or is told better by another check, is dropped. */
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/host/site.h"
#include "rank/host/unset.h"

#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>

const char *__ubsan_default_options(void);
void __ubsan_on_report(void);
void __ubsan_get_current_report_data(const char **name, const char **text, const char **file, unsigned *line,
                                     unsigned *column, char **address);

const char *__ubsan_default_options(void) { return "halt_on_error=0:print_summary=0:symbolize=0"; }

typedef struct {
    const char *name, *text; /* parts of the report's name and text */
    const char *message;     /* NULL to drop the report */
    const char *idea;
    FindingKind kind;
    bool fatal;
} UbsanRule;

static const UbsanRule rules[] = {
    /* A null pointer that is really followed crashes; &v[0] and memcpy(NULL, NULL, 0) on an empty share do
       not. */
    {.name = "null", .text = ""},
    {.name = "", .text = "null pointer"},
    {.name = "insufficient-object-size", .text = ""},
    {.name = "vla", .text = "value 0"},
    {"vla", "", "array with a negative length", "The length of an array cannot be negative.",
     KIND_UNDEFINED_BEHAVIOR, true},
    {"out-of-bounds-index", "", "array index out of bounds",
     "An array of n elements has the indices 0 to n - 1.", KIND_OUT_OF_BOUNDS, true},
    {"divide-by-zero", "", "integer division by zero", "Neither / nor % has a result when the divisor is 0.",
     KIND_UNDEFINED_BEHAVIOR, true},
    {"integer-overflow", "", "signed integer overflow",
     "Arithmetic is done in the type of its operands, whatever the result is stored in, and a signed result "
     "that does not fit has no defined value.",
     KIND_UNDEFINED_BEHAVIOR, false},
    {"shift", "", "invalid shift",
     "A shift count must be from 0 to one less than the type's width, and a signed value shifted left must "
     "be positive and still fit.",
     KIND_UNDEFINED_BEHAVIOR, false},
    {"misaligned", "", "misaligned pointer", "A value's address must be a multiple of its type's alignment.",
     KIND_INVALID_POINTER, false},
    {"missing-return", "", "function ends without returning a value",
     "Every path through a function that has a result must end in a return statement.",
     KIND_UNDEFINED_BEHAVIOR, true},
    {"-load", "", "a variable holds a value that its type does not have",
     "This usually means that the variable was never given a value.", KIND_UNDEFINED_BEHAVIOR, false},
    {"", "", "undefined behavior",
     "The language gives this operation no meaning, so its result can be anything.", KIND_UNDEFINED_BEHAVIOR,
     false},
};

void sanitizer_silence(void) {
    static intptr_t sink = -1;
    if (sink < 0) sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    __sanitizer_set_report_fd((void *)sink);
    /* GCC's two sanitizer libraries each have their own copy of that setting. */
    void *library = dlopen("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void (*set_report_fd)(void *) = NULL;
    if (library) *(void **)&set_report_fd = dlsym(library, "__sanitizer_set_report_fd");
    if (set_report_fd) set_report_fd((void *)sink);
}

/* Whether one of the numbers in a report is the pattern of a value that was never set. */
static bool mentions_unset_value(const char *text) {
    for (; *text; text++) {
        if (*text != ' ' || !strchr("-0", text[1])) continue;
        uint64_t wide = strtoull(text, NULL, 0);
        int32_t narrow = (int32_t)wide;
        if (is_unset_pointer(wide) ||
            ((int64_t)wide == narrow && value_oddness(&narrow, sizeof narrow, false, false)))
            return true;
    }
    return false;
}

void __ubsan_on_report(void) {
    const char *name = "", *text = "", *file = NULL;
    unsigned line = 0, column = 0;
    char *address = NULL;
    sanitizer_silence(); /* again, since the library resets it when it starts, at its first report */
    __ubsan_get_current_report_data(&name, &text, &file, &line, &column, &address);
    if (!line) return; /* a note on the report before */
    const UbsanRule *rule = rules;
    while (!strstr(name, rule->name) || !strstr(text, rule->text)) rule++;
    if (!rule->message) return;
    Site site = site_unwound();
    Finding finding = {.kind = rule->kind, .place = site_place(&site)};
    if (file_owner(file) == OWNER_STUDENT) finding.place = (Place){file_path(file), (int)line, (int)column};
    finding_say(finding.message, "%s", rule->message);
    if (*text) finding_say(finding.detail, "on rank %d: %c%s", probe_rank(), tolower(*text), text + 1);
    finding_say(finding.idea, "%s", rule->idea);
    if (mentions_unset_value(text)) {
        finding.kind = KIND_UNINITIALIZED;
        finding_say(finding.message, "use of a variable that was never set");
        finding_say(finding.idea, UNSET_IDEA);
        probe_fatal(&finding);
    }
    if (rule->fatal) probe_fatal(&finding);
    probe_report(&finding);
}
