/* Cuts a starter down to what the lab's given files promise, for a student who would rather write it than
 * mend it. It follows only brackets, comments and quotes: at the top level, a brace after a parenthesis opens
 * a function's body. */
#ifndef CLINIC_COURSE_BLANK_H
#define CLINIC_COURSE_BLANK_H

#include "base/words.h"

#define BLANK_MARK "/* Your code goes here. */"

typedef struct {
    const char *given; /* the text of all the given sources and headers */
    Words own_files;   /* the student's, by name */
} BlankContext;

/* Keeps the includes, and empty bodies for `main` and for the functions that the given text names. The file's
 * name tells C from C++. */
char *blank_source(const char *name, const char *text, const BlankContext *context);

#endif
