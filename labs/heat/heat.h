/* The function that the driver calls, and heat.cu defines. */
#ifndef HEAT_H
#define HEAT_H

#include "c_linkage.h"

#include <mpi.h>

/* Every rank of `comm` calls this with its stripe of a plate: rank 0 has the top one, rank 1 the next, and so
 * on. A stripe has rows + 2 rows of columns + 2 cells, stored row after row. Both sizes are at least 1, and
 * only `rows` differs between ranks.
 *
 * The rank owns the cells in rows 1 to `rows` and columns 1 to `columns`. The cells around them start with
 * the plate's values too. Each is either on the plate's border, which never changes, or owned by a neighbour.
 *
 * A step sets every owned cell of the plate to the mean of the four cells beside it, as they were before the
 * step. Take `most_steps` steps, but stop early after one in which every cell of the plate changed by less
 * than `tolerance`. Leave the result in the owned cells of h_stripe. Return, on every rank, the steps taken.
 */
C_LINKAGE int diffuse(double *h_stripe, int rows, int columns, int most_steps, double tolerance,
                      MPI_Comm comm);

#endif
