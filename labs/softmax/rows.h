/* The functions that the driver calls, and rows.cu defines. */
#ifndef ROWS_H
#define ROWS_H

#include "c_linkage.h"

#define VARIANCE_FLOOR 1e-5f

/* Both treat each row of a matrix by itself, on the GPU. The matrices are in host memory, stored row after
 * row. `rows` may be 0, `columns` is at least 1, and there are at most 2^28 numbers. The numbers may be
 * anywhere from -100000 to 100000. */

/* Each x becomes exp(x), divided by the sum of exp over its row. */
C_LINKAGE void softmax_rows(const float *h_in, float *h_out, int rows, int columns);

/* Each x becomes (x - mean) / sqrt(variance + VARIANCE_FLOOR). The mean is its row's, and the variance is the
 * mean over that row of (x - mean) squared. The mean may have the rounding of a sum of floats, which matters
 * in a row of large numbers that are nearly alike. */
C_LINKAGE void normalize_rows(const float *h_in, float *h_out, int rows, int columns);

#endif
