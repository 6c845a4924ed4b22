/* The names in a lab's objects. A program has one space of names, so a student's function called `read` or
 * `json_dumpf` would also be the one that the driver, the checks and every library call. Renaming it in the
 * student's objects leaves it theirs alone, and takes nothing from a correct program. */
#ifndef CLINIC_BUILD_SYMBOLS_H
#define CLINIC_BUILD_SYMBOLS_H

#include "base/finding.h"
#include "base/words.h"

typedef struct {
    const char *path, *source;
    bool is_students;
    Words needed, offered, local; /* C names only: no checker calls or offers a C++ one that matters */
} Object;

typedef LIST(Object) Objects;

void objects_read_symbols(Objects *objects);
bool objects_read_a_clock(const Objects *objects);
bool objects_call_nccl(const Objects *objects);
bool student_offers(const Objects *objects, const char *symbol);
/* Where the object defines the symbol, or first uses it. */
Place symbol_place(const Object *object, const char *symbol);

/* A function of that name that the object offers, in C or in C++, as the linker would show it; or NULL. */
const char *defined_function(const Object *object, const char *name, Place *place);

/* Rewrites the student's objects. Only the functions that the lab asks for keep their names. In a checked
 * program, looking a function up by name goes through the checks too (rank/host/lookup.c). */
void make_student_names_private(const Objects *objects, bool checked);
/* The linker's messages, with the names as the student wrote them. */
char *with_public_names(const char *log);

#endif
