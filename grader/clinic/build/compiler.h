/* Makes the command that compiles one file. It runs in a folder of its own, whatever the paths are called. */
#ifndef CLINIC_BUILD_COMPILER_H
#define CLINIC_BUILD_COMPILER_H

#include "clinic/system/jail.h"

/* What the compiler leaves in that folder: the object, and a make rule that lists the included files. */
#define OBJECT_FILE "object.o"
#define RULE_FILE "rule.d"

typedef struct {
    const char *source;
    bool is_cuda;
    Words words;        /* the compiler and its flags, less those below; nvcc gets its host compiler later */
    Words preprocessor; /* -I and the like; a folder is a word of its own */
    bool is_foreign;    /* somebody else's code, which is compiled in a jail where one is wanted */
    Words readable;     /* for that jail */
} Recipe;

Command compiler_command(const Recipe *recipe, const char *folder);

/* For nvcc, which the first of `words` is, with the host compiler added. */
Command nvcc_command(const Words *words, const char *folder);

#endif
