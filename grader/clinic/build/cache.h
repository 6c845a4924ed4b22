/* Compiles one file, unless the same command has already compiled the same text. The command and the source
 * name a list of the included files. Those files' contents name the object, together with every other file
 * that an #include might now find first. An object carries a checksum, and a damaged one is compiled again.
 *
 * Entries appear by rename, so any number of commands may share the cache: the folder in CLINIC_CACHE, or
 * else build/cache, or for an installed kit the user's own. An entry goes after a week without use. */
#ifndef CLINIC_BUILD_CACHE_H
#define CLINIC_BUILD_CACHE_H

#include "clinic/build/compiler.h"

#include <time.h>

typedef struct {
    Recipe recipe;
    const char *key, *folder;
    const char *object; /* the result, in that scratch folder */
    const char *said;   /* by the compiler, which is kept with the object */
    pid_t compiler;     /* 0 if the cache had the object */
    int log;
    struct timespec started;
} Compilation;

Compilation compilation_start(const Recipe *recipe);
bool compilation_finish(Compilation *compilation);
/* Puts a finished object in the cache. */
void compilation_keep(const Compilation *compilation);

#endif
