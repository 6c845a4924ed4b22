/* Values that were never set, as they reach a reduction (see rank/host/unset.h). Merely sending them is no
 * finding. */
#ifndef CLINIC_RANK_MPI_UNSET_VALUES_H
#define CLINIC_RANK_MPI_UNSET_VALUES_H

#include "rank/mpi/buffer.h"

/* A minimum or a maximum may well start from a huge number, so there `sums` is false. */
void check_reduced_values(const Call *call, const Buffer *buffer, bool sums);

/* For the receive buffer of a reduction, on a rank that gets nothing in it. */
void watch_result_off_root(const Call *call, const void *result, size_t size);

#endif
