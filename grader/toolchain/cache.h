/* Compiles one file, unless the same command has already compiled the same text. The command and the source
 * name a list of the included files, and those files' contents name the object. Entries appear by rename, so
 * any number of commands may share the cache: the folder in CLINIC_CACHE, or else build/cache, or for an
 * installed kit the user's own. An entry goes after a week without use. */
#ifndef CLINIC_TOOLCHAIN_CACHE_H
#define CLINIC_TOOLCHAIN_CACHE_H

#include "system/process.h"

#include <time.h>

typedef struct {
    const char *source, *key, *folder;
    const char *object; /* the result */
    const char *log;    /* what the compiler said, if it failed */
    pid_t compiler;     /* 0 if the cache had the object */
    struct timespec started;
} Compilation;

/* `words` is the compiler and its flags, without the source and the output. */
Compilation compilation_start(const Words *words, const char *source);
bool compilation_finish(Compilation *compilation);

#endif
