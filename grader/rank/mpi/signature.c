/* Compares what two ranks think a message holds. The sequence of types is reduced to a polynomial hash, which
 * is the same however the sequence was built and takes logarithmic time to repeat. */
#include "rank/mpi/signature.h"

#include "base/phrase.h"

#include <inttypes.h>
#include <stdio.h>

#define BASIC(type, family, c_type)                                                                          \
    { #type, type, FAMILY_##family, sizeof(c_type) }

static const Basic basics[] = {
    BASIC(MPI_INT, SIGNED, int),
    BASIC(MPI_DOUBLE, FLOATING, double),
    BASIC(MPI_FLOAT, FLOATING, float),
    BASIC(MPI_LONG_DOUBLE, FLOATING, long double),
    BASIC(MPI_CHAR, SIGNED, char),
    BASIC(MPI_SIGNED_CHAR, SIGNED, char),
    BASIC(MPI_SHORT, SIGNED, short),
    BASIC(MPI_LONG, SIGNED, long),
    BASIC(MPI_LONG_LONG, SIGNED, long long),
    BASIC(MPI_INT8_T, SIGNED, int8_t),
    BASIC(MPI_INT16_T, SIGNED, int16_t),
    BASIC(MPI_INT32_T, SIGNED, int32_t),
    BASIC(MPI_INT64_T, SIGNED, int64_t),
    BASIC(MPI_WCHAR, SIGNED, wchar_t),
    BASIC(MPI_AINT, SIGNED, MPI_Aint),
    BASIC(MPI_OFFSET, SIGNED, MPI_Offset),
    BASIC(MPI_COUNT, SIGNED, MPI_Count),
    BASIC(MPI_UNSIGNED_CHAR, UNSIGNED, char),
    BASIC(MPI_UNSIGNED_SHORT, UNSIGNED, short),
    BASIC(MPI_UNSIGNED, UNSIGNED, int),
    BASIC(MPI_UNSIGNED_LONG, UNSIGNED, long),
    BASIC(MPI_UNSIGNED_LONG_LONG, UNSIGNED, long long),
    BASIC(MPI_UINT8_T, UNSIGNED, int8_t),
    BASIC(MPI_UINT16_T, UNSIGNED, int16_t),
    BASIC(MPI_UINT32_T, UNSIGNED, int32_t),
    BASIC(MPI_UINT64_T, UNSIGNED, int64_t),
    BASIC(MPI_C_BOOL, BOOL, bool),
    BASIC(MPI_CXX_BOOL, BOOL, bool),
    BASIC(MPI_C_FLOAT_COMPLEX, COMPLEX, float[2]),
    BASIC(MPI_C_DOUBLE_COMPLEX, COMPLEX, double[2]),
    BASIC(MPI_CXX_FLOAT_COMPLEX, COMPLEX, float[2]),
    BASIC(MPI_CXX_DOUBLE_COMPLEX, COMPLEX, double[2]),
    BASIC(MPI_INTEGER, SIGNED, int),
    BASIC(MPI_REAL, FLOATING, float),
    BASIC(MPI_DOUBLE_PRECISION, FLOATING, double),
    BASIC(MPI_BYTE, BYTE, char),
    BASIC(MPI_PACKED, PACKED, char),
};

const Basic *basic_of(MPI_Datatype type) {
    for (size_t i = 0; i < COUNT_OF(basics); i++)
        if (basics[i].handle == type) return &basics[i];
    return NULL;
}

typedef struct {
    uint64_t sum, scale;
} Hash;

static const Hash EMPTY = {0, 1};

static Hash followed_by(Hash a, Hash b) { return (Hash){a.sum * b.scale + b.sum, a.scale * b.scale}; }

static Hash repeated(Hash part, int64_t times) {
    Hash whole = EMPTY;
    for (; times > 0; times /= 2, part = followed_by(part, part))
        if (times % 2) whole = followed_by(whole, part);
    return whole;
}

/* Types of one family and size hash alike, since they are the same type on every machine we run on. */
static Hash hash_within_element(const TypeLayout *layout, int64_t bytes, Signature *signature) {
    Hash hash = EMPTY;
    for (size_t i = 0; i < layout->blocks.count && bytes > 0; i++) {
        const TypeBlock *block = &layout->blocks.items[i];
        Hash byte = {(uint64_t)block->basic->size * 16 + block->basic->family, 0x9E3779B97F4A7C15U};
        hash = followed_by(hash, repeated(byte, block->size < bytes ? block->size : bytes));
        bytes -= block->size;
        if (block->basic != signature->basic) signature->basic = NULL;
        signature->untyped |= block->basic->family == FAMILY_PACKED;
    }
    return hash;
}

Signature signature_of(const TypeLayout *layout, int64_t bytes) {
    Signature signature = {.bytes = bytes, .untyped = layout->opaque};
    if (layout->opaque || !layout->blocks.count) return signature;
    signature.basic = layout->blocks.items[0].basic;
    Hash whole = repeated(hash_within_element(layout, layout->size, &signature), bytes / layout->size);
    signature.hash = followed_by(whole, hash_within_element(layout, bytes % layout->size, &signature)).sum;
    return signature;
}

bool signatures_agree(const Signature *a, const Signature *b) {
    return a->bytes == b->bytes && (a->untyped || b->untyped || a->hash == b->hash);
}

Phrase signature_phrase(const Signature *signature) {
    if (!signature->basic) return phrase("%" PRId64 " bytes of a derived datatype", signature->bytes);
    return phrase("%" PRId64 " %s", signature->bytes / signature->basic->size, signature->basic->name);
}
