/* The self-check of a lab: the solution scores 100; each bug alone fails with the kind of finding, at the
 * line, that it is said to give; and the way from the starter to the solution only goes up. */
#ifndef CLINIC_COURSE_PROOFS_H
#define CLINIC_COURSE_PROOFS_H

#include "base/memory.h"

#include <stdbool.h>

typedef struct Proof {
    const char *name;
    bool (*holds)(const struct Proof *proof); /* prints why not. It may also end the process by fail() */
    const char *lab;
    size_t index;
} Proof;
typedef LIST(Proof) Proofs;

Proofs lab_proofs(const char *lab_folder);

#endif
