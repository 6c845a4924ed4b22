/* The function that the driver calls, and attention.cu defines. */
#ifndef ATTENTION_H
#define ATTENTION_H

#include "c_linkage.h"
#include "halves.h"

enum { WIDTH = 64 };
#define SCALE 0.125f /* 1 / sqrt(WIDTH) */

/* Causal attention, on the GPU. All four arrays are in host memory. Each has, for one head after another, a
 * row of WIDTH numbers for each token. `heads` is from 0 to 64, and `tokens` from 1 to 8192.
 *
 * Within a head, token i looks at the tokens j from 0 to i, itself included. Its score for j is SCALE times
 * the dot product of query i and key j, and may be some hundreds in size. Its weights are the softmax of
 * those scores, and its row of h_out is the sum of weight j times value j. The weights may be rounded to
 * halves. */
C_LINKAGE void attend(const HalfBits *h_queries, const HalfBits *h_keys, const HalfBits *h_values,
                      float *h_out, int heads, int tokens);

#endif
