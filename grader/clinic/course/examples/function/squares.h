#include "c_linkage.h"

/* The sum of the squares of n numbers in host memory, computed on the GPU. n may be 0. */
C_LINKAGE long long sum_of_squares(const int *h_numbers, int n);
