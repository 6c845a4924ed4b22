/* Host memory that the GPU should have written and did not: part of a download, or of pinned or managed
 * memory. It holds the pattern of unset.h, and is marked in the sanitizer's shadow, so that a read of it is
 * caught at its own line. A mark goes when the host writes there, or when something else is seen to have done
 * so. */
#ifndef CLINIC_RANK_HOST_UNWRITTEN_H
#define CLINIC_RANK_HOST_UNWRITTEN_H

#include "rank/host/site.h"

typedef struct Unwritten {
    const void *start;
    size_t size;
    const void *array;    /* the back end's */
    size_t offset;        /* of `start` in that array */
    bool may_be_harmless; /* a read of it counts only if the answer turns out to depend on it */
    Site copied_at;       /* zeroed if the host reads the array itself */
    /* Words a finding about the bytes around `offset` in the array, all but its place. */
    void (*describe)(const struct Unwritten *unwritten, size_t offset, Finding *finding);
} Unwritten;

void unwritten_watch(const Unwritten *unwritten);
bool unwritten_exists(void);

/* The program's own access to a granule that has the mark. */
void unwritten_accessed(const void *start, size_t size, bool writes, void *return_address);
/* For memory that a library may read or write: the marks go. */
void unwritten_release(const void *start, size_t size);
/* For memory that is freed. */
void unwritten_forget(const void *start);
/* A loan's mark takes the place of this one, which comes back here when the loan ends. */
void unwritten_mark_again(uintptr_t start, uintptr_t end);

/* If the value is among such bytes, adds the notes that say so. */
void unwritten_relate(const void *value, Finding *finding);

#endif
