/* The functions that the driver calls, and scan.cu defines. */
#ifndef SCAN_H
#define SCAN_H

#include "c_linkage.h"

/* Both work on the GPU. The arrays are in host memory, and hold n numbers. n is from 0 to 2^28. */

/* Sets h_out[i] to the sum of the numbers before h_in[i], so h_out[0] is 0. Any sum of the numbers fits in an
 * int. */
C_LINKAGE void prefix_sums(const int *h_in, int *h_out, int n);

/* Copies the numbers that are above 0 to the start of h_out, in their order, and returns how many they are.
 */
C_LINKAGE int keep_positive(const int *h_in, int *h_out, int n);

#endif
