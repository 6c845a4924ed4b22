/* The function that the driver calls, and lu.cu defines. */
#ifndef LU_H
#define LU_H

#include "c_linkage.h"

#include <mpi.h>

/* Every rank of `comm` calls this with its part of a system A x = b, which has n >= 1 equations and one
 * solution.
 *
 * A is cut into panels of nb columns; the last may be narrower. Panel k belongs to rank k % ranks. h_columns
 * holds the `count` columns of this rank's panels, in order, and then a copy of b: count + 1 columns of n
 * numbers, stored column after column. count may be 0.
 *
 * By Gaussian elimination with partial pivoting, turn the system into U x = y, which has the same solution,
 * and in which U is upper triangular. Leave U in the place of A, and y in the place of b on rank 0. What is
 * left below the diagonal, and in the other ranks' b, does not matter. The driver finds x by back
 * substitution. */
C_LINKAGE void eliminate(double *h_columns, int n, int count, int nb, MPI_Comm comm);

#endif
