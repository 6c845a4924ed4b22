/* The function that the driver calls, and reduce.cu defines. */
#ifndef REDUCE_H
#define REDUCE_H

#include "c_linkage.h"

/* The sum of n floats in host memory, computed on the GPU. n may be 0. */
C_LINKAGE float reduce_sum(const float *h_in, int n);

#endif
