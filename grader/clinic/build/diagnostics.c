#include "clinic/build/diagnostics.h"

#include "base/features.h"
#include "base/text.h"
#include "clinic/build/misspellings.h"
#include "clinic/build/prototypes.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"

#include <stdlib.h>
#include <string.h>

/* Later errors are mostly echoes of the first. */
enum { MOST_ERRORS = 3 };

/* Troubles that may strike one file and spare the next. The compiler's quotes of the source are indented. */
static const char machine_trouble[] = "^([^ ].*)?(Killed signal terminated|died due to signal|virtual memory "
                                      "exhausted|internal compiler error).*$";
static const char nvidia_symbol[] =
    "^(_*cuda|cu[A-Z]|cublas|cufft|curand|cusolver|cusparse|cudnn|nccl|nvrtc|nvml|npp)[A-Za-z0-9_]*$";

static void refuse_machine_trouble(const char *log) {
    Match match;
    heed_advice(room_complaint(log));
    heed_advice(room_to_build());
    if (pattern_find(machine_trouble, log, &match))
        fail_machine("the compiler cannot work on this machine, which is not your program's fault:\n%s",
                     match.group[0]);
}

static void add_error(Findings *errors, const Finding *error) {
    for (size_t i = 0; i < errors->count; i++)
        if (place_same_line(errors->items[i].place, error->place)) return;
    if (errors->count < MOST_ERRORS) LIST_ADD(*errors, *error);
}

static void add_whole_log(Findings *errors, const char *log, const char *source, const char *message) {
    Finding error = {.kind = KIND_BUILD_ERROR, .place = {.file = source}};
    finding_say(error.message, "%s", message);
    finding_say(error.detail, "%s", log);
    add_error(errors, &error);
}

/* gcc writes FILE:LINE:COLUMN: error: TEXT, and nvcc writes FILE(LINE): error: TEXT. */
static bool read_compiler_error(const char *line, Finding *error) {
    Match match;
    if (!pattern_find("^(.+):([0-9]+):([0-9]+): (fatal )?error: (.*)$", line, &match) &&
        !pattern_find("^(.+)[(:]([0-9]+)\\)?(): (catastrophic |fatal )?error[^:]*: (.*)$", line, &match))
        return false;
    *error =
        (Finding){.kind = KIND_BUILD_ERROR,
                  .place = {real_path(match.group[1]), match_number(&match, 2), match_number(&match, 3)}};
    finding_say(error->message, "%s", match.group[5]);
    finding_say(error->idea, "This is the compiler's own message. Nothing can run until the file compiles.");
    return true;
}

/* For an error inside a header: the line of `source` that led there. A use says more than an #include. */
static Place place_of_use(const char *log, const char *source) {
    Place place = {.file = source};
    char *rest = format_text("%s", log);
    Match match;
    for (const char *line; (line = next_line(&rest));) {
        const char *name = strstr(line, source);
        if (!name || !(pattern_find("^[:(]([0-9]+)", name + strlen(source), &match) ||
                       pattern_find("at line ([0-9]+) of ", line, &match)))
            continue;
        place.line = match_number(&match, 1);
        if (!pattern_find("^(In file included| *) from ", line, NULL)) break;
    }
    return place;
}

/* nvcc says that the arguments do not fit, but not what would. `next` is the rest of its log. */
static void explain_arguments(Finding *error, const char *next) {
    Match types;
    if (!pattern_find("argument|incompatible with parameter", error->message, NULL)) return;
    if (next && pattern_find("^ *(argument types are: .*)$",
                             format_text("%.*s", (int)strcspn(next, "\n"), next), &types))
        finding_say(error->detail, "the %s", types.group[1]);
    const char *prototype = prototype_called_at(error->place);
    if (prototype) finding_relate(error, (Place){0}, "it is declared as %s", prototype);
}

/* Windows' editors offer it as "Unicode". Without its mark, it shows by the zero in every other byte. */
void refuse_wide_text(const char *path) {
    size_t size = 0;
    char *text = read_file(path, &size);
    bool wide = text && size >= 4 &&
                (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF") || (!text[0] && !text[2]) ||
                 (!text[1] && !text[3]));
    if (wide)
        fail("%s is saved as UTF-16 (or UTF-32), which the compilers cannot read. Save it as UTF-8: in VS "
             "Code, "
             "click the encoding at the bottom of the window and choose \"Save with Encoding\"; in Notepad, "
             "choose UTF-8 under \"Save as\"",
             path);
    free(text);
}

void diagnose_compiler(const char *log, const char *source, Findings *errors) {
    refuse_machine_trouble(log);
    Match header;
    if (pattern_find("fatal error: "
                     "((cublas|cufft|curand|cusolver|cusparse|cudnn|npp|nvrtc|nvml|nvtx3/"
                     "|nvToolsExt|nvfunctional|cuda_profiler_api|cuda_gl_interop)[^ "
                     ":]*): No such file",
                     log, &header))
        fail("%s includes %s, which this CUDA toolkit does not have. That is no fault of your program. The "
             "whole toolkit, from NVIDIA or as conda-forge's cuda-toolkit, has it",
             name_of(source), header.group[1]);
    bool found = false;
    char *rest = format_text("%s", log);
    for (const char *line; errors->count < MOST_ERRORS && (line = next_line(&rest));) {
        Finding error = {0};
        if (!read_compiler_error(line, &error)) continue;
        refuse_wide_text(error.place.file);
        if (toolchain_owns(error.place.file)) {
            finding_relate(&error, error.place,
                           "the compiler met the error here, in code that this line uses");
            error.place = place_of_use(log, source);
        }
        explain_arguments(&error, rest);
        explain_misspelling(&error);
        if (strstr(error.message, "requires separate compilation mode"))
            finding_say(error.idea,
                        "A kernel can launch another only in a program that is built with -rdc=true.");
        add_error(errors, &error);
        found = true;
    }
    if (!found) add_whole_log(errors, log, source, "the file does not compile");
    if (!found && errors->count && strstr(log, "Unresolved extern function"))
        finding_say(errors->items[errors->count - 1].idea,
                    "A kernel can call a __device__ function of another file only in a program that is built "
                    "with -rdc=true.");
}

static bool is_nvidia_function(const char *symbol) {
    if (!pattern_find(nvidia_symbol, symbol, NULL)) return false;
    /* Only nvcc itself writes calls that start so. */
    return starts_with(symbol, "__cuda") || declared_in(toolchain()->cuda_include, "", symbol);
}

/* ld writes [ld: ][OBJECT:]FILE:LINE, and sometimes a section, before a message. */
static Place linker_place(const char *text, const Build *build) {
    Match match;
    if (pattern_find("(/[^:]*):([0-9]+)(:\\([^)]*\\))?$", text, &match) && is_file(match.group[1]))
        return (Place){real_path(match.group[1]), match_number(&match, 2), 0};
    return (Place){.file = build->sources.items[0]};
}

static void add_undefined(Findings *errors, Place place, const char *symbol, const Build *build) {
    if (is_nvidia_function(symbol))
        fail("not supported %s: %s. That is a limit of the kit, not a fault in your program",
             build->backend == BACKEND_SIM ? "by the simulator" : "here",
             describe_nvidia_function(symbol).text);
    Finding error = {.kind = KIND_BUILD_ERROR, .place = place};
    finding_say(error.message, "undefined reference to `%s`", symbol);
    finding_say(error.idea,
                "A declaration only promises a name. One of the files must define it, with the same "
                "parameters and the same linkage (C or C++).");
    add_error(errors, &error);
}

void diagnose_linker(const char *log, const Build *build, Findings *errors) {
    refuse_machine_trouble(log);
    if (pattern_find("relocation truncated to fit|failed to convert GOTPCREL", log, NULL)) {
        Finding error = {.kind = KIND_BUILD_ERROR, .place = {.file = build->sources.items[0]}};
        finding_say(error.message, "the program does not link: its global and static arrays are too large");
        finding_say(error.idea, "Together they must stay under 2 GB. Allocate a large array with malloc.");
        add_error(errors, &error);
        return;
    }
    char *rest = format_text("%s", log);
    Match match;
    for (const char *line; (line = next_line(&rest));) {
        if (pattern_find("^(.*): undefined reference to [`'](__real_)?(.*)'$", line, &match))
            add_undefined(errors, linker_place(match.group[1], build), match.group[3], build);
        if (pattern_find("^nvlink error *: Undefined reference to '([^']*)'", line, &match))
            add_undefined(errors, (Place){.file = build->sources.items[0]}, match.group[1], build);
        if (pattern_find("^(.*): multiple definition of [`'](.*)'; (.*): first defined here", line, &match)) {
            Finding error = {.kind = KIND_BUILD_ERROR, .place = linker_place(match.group[1], build)};
            finding_say(error.message, "multiple definition of `%s`", match.group[2]);
            finding_say(error.idea, "A name may be declared in many files, but defined in only one.");
            finding_relate(&error, linker_place(match.group[3], build), "first defined here");
            add_error(errors, &error);
        }
    }
    if (errors->count == 0) add_whole_log(errors, log, build->sources.items[0], "the program does not link");
}
