/* The function that the driver calls, and transpose.cu defines. */
#ifndef TRANSPOSE_H
#define TRANSPOSE_H

#include "c_linkage.h"

/* h_in is a matrix in host memory, stored row after row. Sets h_out to its transpose, made on the GPU: that
 * has `columns` rows of `rows` numbers, and its row c is column c of h_in. `rows` may be 0, `columns` is at
 * least 1, and neither is over 32768. */
C_LINKAGE void transpose(const float *h_in, float *h_out, int rows, int columns);

#endif
