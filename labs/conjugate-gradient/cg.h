/* The function that the driver calls, and cg.cu defines. */
#ifndef CG_H
#define CG_H

#include "c_linkage.h"
#include "matrix.h"

#include <mpi.h>

/* Every rank of `comm` calls this, and has all of the matrix, all of b, and room for all of x. The matrix has
 * at least one row, and is symmetric and positive definite, whichever way it is stored (see matrix.h).
 *
 * Solves A x = b by conjugate gradients, with no preconditioner, from x = 0. Before each iteration, stops if
 * the 2-norm of the residual is at most `tolerance` times that of b, or if `most_iterations` are done. On
 * rank 0, fills x and returns the number of iterations. Returns anything on the other ranks. */
C_LINKAGE int conjugate_gradient(const Matrix *matrix, const double *b, double *x, double tolerance,
                                 int most_iterations, MPI_Comm comm);

#endif
