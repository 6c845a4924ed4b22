/* The arithmetic behind cuBLAS. Every routine is one of a few steps on matrices, a vector being a matrix of
 * one column. It is done in doubles and rounded once, so its last bits may differ from a card's. */
#ifndef CLINIC_RANK_SIM_LIBRARIES_BLAS_H
#define CLINIC_RANK_SIM_LIBRARIES_BLAS_H

#include "rank/sim/runtime/runtime.h"

/* Element (i, j) is i * row_step + j * column_step elements from the first. */
typedef struct {
    const char *name; /* of the argument */
    RegionSpan first;
    PtxType type;
    int64_t rows, columns, row_step, column_step;
} BlasMatrix;

/* On the device, or else a value. */
typedef struct {
    BlasMatrix place;
    double value;
} BlasScalar;

typedef enum {
    BLAS_SUM,     /* C = alpha A + beta B */
    BLAS_PRODUCT, /* C = alpha A B + beta C */
    BLAS_SWAP,    /* A and C */
    BLAS_NORM,
    BLAS_ABSOLUTE_SUM,
    BLAS_LARGEST_AT,
    BLAS_SMALLEST_AT /* of A, into C */
} BlasStep;

typedef struct {
    GpuTask task;
    const char *name;
    Site site;
    BlasStep step;
    BlasScalar alpha, beta;
    BlasMatrix a, b, c;
    void *host_result; /* takes the place of C's one element */
} BlasTask;

cudaError_t blas_submit(Stream *stream, BlasTask task);
double blas_number_at(const void *bytes, PtxType type);

#endif
