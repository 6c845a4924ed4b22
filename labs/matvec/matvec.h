/* The function that the driver calls, and matvec.cu defines. */
#ifndef MATVEC_H
#define MATVEC_H

#include "c_linkage.h"

#include <mpi.h>

/* Every rank of `comm` calls this, and knows the sizes; columns is at least 1. Only rank 0 has the arrays,
 * which are NULL elsewhere: the matrix, stored row after row; x, of `columns` elements; and y, of `rows`, to
 * fill. */
C_LINKAGE void matvec(const double *matrix, const double *x, double *y, int rows, int columns, MPI_Comm comm);

#endif
