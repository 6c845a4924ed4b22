/* The function that the driver calls, and sort.cu defines. */
#ifndef SORT_H
#define SORT_H

#include "c_linkage.h"

/* Sorts n pairs on the GPU, from the least key to the greatest. Pair i is h_keys[i] and h_values[i], in host
 * memory, and the result goes back there. A key may be any int. Pairs with equal keys keep their order. n is
 * from 0 to 2^26. */
C_LINKAGE void sort_pairs(int *h_keys, int *h_values, int n);

#endif
