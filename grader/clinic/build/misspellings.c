#include "clinic/build/misspellings.h"

#include "clinic/system/files.h"
#include "clinic/system/pattern.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *bytes, *name, *plain;
} pasted[] = {
    {"\u201C", "a curly quote", "\""},
    {"\u201D", "a curly quote", "\""},
    {"\u2018", "a curly quote", "'"},
    {"\u2019", "a curly quote", "'"},
    {"\u00A0", "a no-break space", "a space"},
    {"\u202F", "a no-break space", "a space"},
    {"\u3000", "a wide space", "a space"},
    {"\u200B", "an invisible space", "nothing"},
    {"\u2013", "a dash", "-"},
    {"\u2014", "a dash", "-"},
    {"\u2212", "a minus sign", "-"},
    {"\u00D7", "a times sign", "*"},
    {"\u2217", "an asterisk", "*"},
    {"\uFF1B", "a wide semicolon", ";"},
    {"\uFF0C", "a wide comma", ","},
    {"\uFF08", "a wide bracket", "("},
    {"\uFF09", "a wide bracket", ")"},
    {"\u2264", "a less-or-equal sign", "<="},
    {"\u2265", "a greater-or-equal sign", ">="},
};

#define ATTRIBUTE(name) "cudaDeviceGetAttribute(&value, cudaDevAttr" name ", device)"

/* Each is looked for in the compiler's message, or with `in_line` in the source. */
static const struct {
    const char *old, *now;
    bool in_line;
} removed[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize", false},
    {"cudaThreadExit", "cudaDeviceReset", false},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit", false},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit", false},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig", false},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig", false},
    {"clockRate", ATTRIBUTE("ClockRate"), false},
    {"memoryClockRate", ATTRIBUTE("MemoryClockRate"), false},
    {"computeMode", ATTRIBUTE("ComputeMode"), false},
    {"kernelExecTimeoutEnabled", ATTRIBUTE("KernelExecTimeout"), false},
    {"singleToDoublePrecisionPerfRatio", ATTRIBUTE("SingleToDoublePrecisionPerfRatio"), false},
    {"deviceOverlap", "the field asyncEngineCount", false},
    {"maxTexture1DLinear", "cudaDeviceGetTexture1DLinearMaxWidth", false},
    {"cudaBindTexture", "cudaCreateTextureObject", false},
    {"cudaBindTexture2D", "cudaCreateTextureObject", false},
    {"cudaBindTextureToArray", "cudaCreateTextureObject", false},
    {"cudaUnbindTexture", "cudaDestroyTextureObject", false},
    {"texture", "a cudaTextureObject_t", false},
    {"__shfl", "__shfl_sync, with a mask", false},
    {"__shfl_down", "__shfl_down_sync, with a mask", false},
    {"__shfl_up", "__shfl_up_sync, with a mask", false},
    {"__shfl_xor", "__shfl_xor_sync, with a mask", false},
    {"__ballot", "__ballot_sync, with a mask", false},
    {"__any", "__any_sync, with a mask", false},
    {"__all", "__all_sync, with a mask", false},
    {"cudaMemPrefetchAsync",
     "cudaMemPrefetchAsync(pointer, bytes, cudaMemLocation{cudaMemLocationTypeDevice, device}, 0, stream)",
     true},
    {"cudaMemAdvise",
     "cudaMemAdvise(pointer, bytes, advice, cudaMemLocation{cudaMemLocationTypeDevice, device})", true},
};

/* The first one in the code itself. Comments and strings may hold anything. */
static bool explain_pasted(Finding *error, const char *line) {
    bool in_string = false;
    for (const char *at = line;
         *at && (in_string || (strncmp(at, "//", 2) != 0 && strncmp(at, "/*", 2) != 0)); at++) {
        in_string ^= *at == '"' && (at == line || at[-1] != '\\');
        for (size_t i = 0; i < COUNT_OF(pasted); i++) {
            bool closes_string = in_string && pasted[i].plain[0] == '"' && !strchr(at, '"');
            if ((in_string && !closes_string) || strncmp(at, pasted[i].bytes, strlen(pasted[i].bytes)) != 0)
                continue;
            error->place.column = (int)(at - line) + 1;
            finding_say(error->message, "this line has %s, where C needs %s", pasted[i].name,
                        pasted[i].plain);
            finding_say(error->idea, "Slides, PDF files and web pages change such characters, and they look "
                                     "alike. Delete it, and type it again.");
            return true;
        }
    }
    return false;
}

static void explain_removed(Finding *error, const char *line) {
    bool is_about_arguments =
        pattern_find("cudaMemLocation|argument list|too few arguments", error->message, NULL);
    bool is_unknown =
        pattern_find("undefined|no member|not a template|not declared|undeclared", error->message, NULL);
    for (size_t i = 0; i < COUNT_OF(removed); i++) {
        const char *word = format_text("\\<%s\\>", removed[i].old);
        bool in_line = pattern_find(word, line, NULL), named = pattern_find(word, error->message, NULL);
        if (removed[i].in_line ? !in_line || !is_about_arguments : !is_unknown || !in_line) continue;
        if (!named && !removed[i].in_line && !pattern_find("has no member", error->message, NULL)) continue;
        finding_relate(error, (Place){0},
                       removed[i].in_line ? "%s has other parameters since CUDA 13. Use %s"
                                          : "%s is no longer in CUDA. Use %s",
                       removed[i].old, removed[i].now);
        finding_say(error->idea, "Books and courses that were written for an older CUDA still show this.");
    }
}

void explain_misspelling(Finding *error) {
    char *line = file_line(error->place.file, error->place.line);
    if (line && !explain_pasted(error, line)) explain_removed(error, line);
    free(line);
}
