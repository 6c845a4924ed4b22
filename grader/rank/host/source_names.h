/* What the source calls things. Pointers have no names at run time, and neither have a kernel's local arrays,
 * so these read the student's line. They only improve the words of a finding, and give an empty phrase where
 * the line cannot be read or says nothing plain. */
#ifndef CLINIC_RANK_HOST_SOURCE_NAMES_H
#define CLINIC_RANK_HOST_SOURCE_NAMES_H

#include "base/finding.h"
#include "base/phrase.h"
#include "rank/host/site.h"

/* The pointer that this line sets: `d_in` in cudaMalloc(&d_in, ...) or d_in = malloc(...). */
Phrase name_set_at(Place place);
/* The same for a call, looking through a helper that returns what it allocates. */
Phrase name_allocated_at(const Site *site, Place *named_at);

typedef struct {
    Phrase name, type; /* "mine", "int" */
    uint32_t length;
} DeclaredArray;

/* An array that this line indexes, and that is declared above it with a length of plain digits. */
DeclaredArray array_indexed_at(Place place);

/* Whether the line only copies one element to another: a[i] = b[j]; */
bool line_copies_element(Place place);

#endif
