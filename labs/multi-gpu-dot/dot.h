/* The function that the driver calls, and dot.cu defines. */
#ifndef DOT_H
#define DOT_H

#include "c_linkage.h"

#include <mpi.h>

/* Every rank of `comm` calls this with its own stripe of two vectors: n elements of each, in host memory. n
 * differs between ranks, and may be 0. Returns the dot product of the whole vectors on rank 0, and anything
 * on the other ranks.
 *
 * The ranks may be on several nodes, in any order, and a node has from 1 to 16 GPUs. When every rank has at
 * least 1000 elements, every GPU must do some of the multiplying; and two ranks may use the same GPU only if
 * their node has more ranks than GPUs. */
C_LINKAGE double multi_gpu_dot(const double *h_a, const double *h_b, int n, MPI_Comm comm);

#endif
