/* Datatypes, taken apart: where their bytes lie, and the sequence of basic types that a message carries. */
#ifndef CLINIC_RANK_MPI_SIGNATURE_H
#define CLINIC_RANK_MPI_SIGNATURE_H

#include "base/memory.h"
#include "base/phrase.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FAMILY_OTHER,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_FLOATING,
    FAMILY_COMPLEX,
    FAMILY_BOOL,
    FAMILY_BYTE,
    FAMILY_PACKED
} Family;

typedef struct {
    const char *name;
    MPI_Datatype handle;
    Family family;
    int size;
} Basic;

typedef struct {
    int64_t offset, size;
    const Basic *basic;
} TypeBlock;

/* One element of a datatype. It outlives its handle while a request holds it. */
typedef struct {
    LIST(TypeBlock) blocks; /* in the order of transfer */
    int64_t size, extent;
    const Basic *basic; /* if it is a predefined type */
    bool opaque;        /* built in a way that is not taken apart here: `blocks` means nothing */
    MPI_Datatype handle;
    int holders;
} TypeLayout;

const Basic *basic_of(MPI_Datatype type);
/* Takes a valid datatype apart. */
TypeLayout *layout_decode(MPI_Datatype type);
void layout_release(TypeLayout *layout);

/* A plain value, which means the same in every rank. */
typedef struct {
    int64_t bytes;
    uint64_t hash;
    const Basic *basic; /* if all its values are of one type */
    bool untyped;       /* matches any types */
} Signature;

/* Of the first `bytes` bytes of a series of elements. */
Signature signature_of(const TypeLayout *layout, int64_t bytes);
bool signatures_agree(const Signature *a, const Signature *b);

Phrase signature_phrase(const Signature *signature); /* "4 MPI_INT" */

#endif
