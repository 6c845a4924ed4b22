/* The function that the driver calls, and add.cu defines. */
#ifndef ADD_H
#define ADD_H

#include "c_linkage.h"

/* Sets h_c[i] to h_a[i] + h_b[i] for every i below n, adding on the GPU. All three arrays are in host memory,
 * and have n elements. n may be 0. */
C_LINKAGE void vector_add(const float *h_a, const float *h_b, float *h_c, int n);

#endif
