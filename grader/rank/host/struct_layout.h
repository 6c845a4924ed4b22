/* The layout of the struct that an argument points at, from the program's debug information. The argument is
 * known only by its text, so this follows plain ones, such as `&body`, `bodies + first`, `grid->cells` and
 * `bodies.data()`, and gives up on any other. */
#ifndef CLINIC_RANK_HOST_STRUCT_LAYOUT_H
#define CLINIC_RANK_HOST_STRUCT_LAYOUT_H

#include "base/phrase.h"
#include "rank/host/site.h"

/* A member that is a number or an array of them, however deep it lies. */
typedef struct {
    Phrase name, type;
    size_t offset, size, element_size;
    bool floating;
} Member;

typedef struct {
    size_t size; /* 0 if it is not known to be a struct, or has a union or a bit field */
    LIST(Member) members;
} StructLayout;

/* `call` is where the argument was written. The result lasts as long as the process. */
const StructLayout *struct_pointed_at(const Site *call, const char *argument);

#endif
