/* The function that the driver calls, and dot.cu defines. */
#ifndef DOT_H
#define DOT_H

#include "c_linkage.h"

#include <mpi.h>

/* Every rank of `comm` calls this. Only rank 0 has the vectors and their length: elsewhere a and b are NULL
 * and n is 0. Returns a[0] * b[0] + ... + a[n - 1] * b[n - 1] on rank 0, and anything on the other ranks. */
C_LINKAGE double dot_product(const double *a, const double *b, int n, MPI_Comm comm);

#endif
