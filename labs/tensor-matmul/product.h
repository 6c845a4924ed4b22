/* The function that the driver calls, and product.cu defines. */
#ifndef PRODUCT_H
#define PRODUCT_H

#include "c_linkage.h"
#include "halves.h"

/* Applies a layer of a neural network to m inputs, on the GPU. X has a row of k numbers for each input, and W
 * has a row of k weights for each of n outputs. Sets Y, which has m rows and n columns: its element in row r
 * and column c is the dot product of row r of X with row c of W. Sums are formed in floats.
 *
 * Each matrix is in host memory, stored row after row. m may be 0; n and k are at least 1. No size is over
 * 16384. */
C_LINKAGE void apply_layer(const HalfBits *h_x, const HalfBits *h_w, float *h_y, int m, int n, int k);

#endif
