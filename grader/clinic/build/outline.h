/* What a C, C++ or CUDA file includes, defines and leaves to other files, read from its text alone. That is
 * enough to tell which files belong together, also where there is no compiler to ask, as in a download. */
#ifndef CLINIC_BUILD_OUTLINE_H
#define CLINIC_BUILD_OUTLINE_H

#include "base/words.h"

typedef struct {
    const char *name;
    const char *signature; /* with its class or namespace and its plain types, to tell overloads apart */
    bool is_shared;        /* other files can link to it */
    bool is_unique;        /* a second definition would be an error, whatever the macros are */
} Symbol;

typedef LIST(Symbol) Symbols;

typedef struct {
    Words includes; /* as written, without the quotes or brackets */
    Symbols defined, declared;
    Words used;                  /* the names in function bodies, initializers and macros */
    bool may_have_device_lambda; /* errs towards yes */
} Outline;

Outline outline_of(const char *text);

#endif
