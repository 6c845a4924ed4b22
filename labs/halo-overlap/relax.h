/* The function that the driver calls, and relax.cu defines. */
#ifndef RELAX_H
#define RELAX_H

#include "c_linkage.h"

#include <mpi.h>

/* Every rank of `grid` calls this with its tile of a plate. `grid` is a Cartesian communicator: dimension 0
 * goes down the plate and dimension 1 across, and neither wraps round. The MPI is CUDA-aware.
 *
 * d_tile and d_spare are two equal copies of the tile, in device memory. Each has rows + 2 rows of columns +
 * 2 cells, stored row after row. Both sizes are at least 1. The rank owns the cells in rows 1 to `rows` and
 * columns 1 to `columns`. The cells around them start with the plate's values too. Each is either on the
 * plate's border, which never changes, or owned by a neighbour.
 *
 * A step sets every owned cell of the plate to the mean of the four cells beside it, as they were before the
 * step. Take `steps` steps, and wait for the GPU. Return whichever of the two arrays has the result in its
 * owned cells. */
C_LINKAGE float *relax(float *d_tile, float *d_spare, int rows, int columns, int steps, MPI_Comm grid);

#endif
