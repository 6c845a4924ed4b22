/* The functions that the driver calls, and filter.cu defines. */
#ifndef FILTER_H
#define FILTER_H

#include "c_linkage.h"

enum { RADIUS = 2, SIDE = 2 * RADIUS + 1 };

/* Both filter a picture on the GPU. All arrays are in host memory, stored row after row. `rows` and `columns`
 * are from 1 to 32768, and there are SIDE x SIDE weights, of either sign.
 *
 * The result at row r and column c is the sum, over i and j from 0 to SIDE - 1, of h_weights[i * SIDE + j]
 * times the pixel at row r + i - RADIUS and column c + j - RADIUS. A pixel outside the picture counts as 0.
 */
C_LINKAGE void filter_floats(const float *h_in, float *h_out, int rows, int columns, const float *h_weights);

/* Here each sum is rounded to the nearest whole number from 0 to 255. */
C_LINKAGE void filter_bytes(const unsigned char *h_in, unsigned char *h_out, int rows, int columns,
                            const float *h_weights);

#endif
