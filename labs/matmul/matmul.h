/* The function that the driver calls, and matmul.cu defines. */
#ifndef MATMUL_H
#define MATMUL_H

#include "c_linkage.h"

/* Sets C to the product A B, computed on the GPU. A has m rows and k columns, B has k rows and n columns, and
 * C has m rows and n columns. Each is in host memory, stored row after row. m may be 0; n and k are at least
 * 1. No size is over 32768, so an int can index every element. */
C_LINKAGE void matmul(const float *h_a, const float *h_b, float *h_c, int m, int n, int k);

#endif
