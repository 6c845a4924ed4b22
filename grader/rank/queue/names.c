#include "rank/queue/names.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

char *demangle(const char *name, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

/* Drops the return type, the enclosing scopes and the parameters. */
static const char *last_part(char *name) {
    char *start = name, *end = NULL;
    int depth = 0;
    for (char *c = name; *c; c++) {
        if (depth == 0 && *c == '(') end = c;
        if (depth == 0 && (*c == ' ' || *c == ':')) start = c + 1, end = NULL;
        depth += (*c == '(' || *c == '<') - (*c == ')' || *c == '>');
    }
    if (end) *end = '\0';
    return start;
}

const char *plain_name(const char *mangled) {
    static Map names;
    const char *start = strstr(mangled, "_Z"); /* nvcc puts a prefix on static names */
    if (!start) return mangled;
    MapValue *known = map_slot(&names, (uintptr_t)mangled);
    if (!known->pointer) {
        int status = 0;
        char *full = demangle(start, NULL, NULL, &status);
        known->pointer = (void *)(full ? last_part(full) : mangled);
    }
    return known->pointer;
}
