/* The function that the driver calls, and histogram.cu defines. */
#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include "c_linkage.h"

enum { BINS = 256 };

/* Sets h_counts[v], for each v below BINS, to how many of the n bytes have the value v, counted on the GPU.
 * Both arrays are in host memory. n is from 0 to 2^30. */
C_LINKAGE void count_bytes(const void *h_bytes, int n, unsigned *h_counts);

#endif
