#include "clinic/build/prototypes.h"

#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* From a function's name to the end of its parameters, on one line. */
static const char *signature_at(const char *name) {
    char *signature = allocate(FINDING_TEXT, 1);
    size_t length = 0;
    for (int depth = 0; *name && length < FINDING_TEXT - 1; name++) {
        if (!isspace((unsigned char)*name) || !isspace((unsigned char)name[1]))
            signature[length++] = isspace((unsigned char)*name) ? ' ' : *name;
        depth += *name == '(';
        if (*name == ')' && --depth == 0) break;
    }
    return signature;
}

/* A mention in a comment or a macro is no declaration. */
static const char *declaration(const char *text, const char *function) {
    for (const char *at = text; (at = strstr(at, function)); at++) {
        const char *after = at + strlen(function), *line = at;
        if (at == text || !strchr(" \t\n*", at[-1]) || after[strspn(after, " \t\r\n")] != '(') continue;
        while (line > text && line[-1] != '\n') line--;
        if (!strchr("*/#", line[strspn(line, " \t")])) return signature_at(at);
    }
    return NULL;
}

const char *declared_in(const char *folder, const char *start, const char *function) {
    Words headers = folder_entries(folder);
    const char *found = NULL;
    for (size_t i = 0; i < headers.count && !found; i++) {
        if (!starts_with(name_of(headers.items[i]), start) || !ends_with(headers.items[i], ".h")) continue;
        char *text = read_file(headers.items[i], NULL);
        if (text) found = declaration(text, function);
        free(text);
    }
    return found;
}

const char *prototype_called_at(Place place) {
    const char *line = file_line(place.file, place.line);
    Match call;
    if (!line || !pattern_find("\\<((MPI_|cuda|atomic)[A-Z][A-Za-z0-9_]*) *\\(", line, &call)) return NULL;
    const Toolchain *tools = toolchain();
    const char *function = call.group[1];
    const char *found = starts_with(function, "atomic")
                            ? declared_in(tools->cuda_include, "device_atomic", function)
                            : declared_in(tools->cuda_include, "cuda_runtime_api", function);
    for (size_t i = 0; i < tools->mpi_includes.count && !found; i++)
        found = declared_in(tools->mpi_includes.items[i], "mpi", function);
    return found;
}
