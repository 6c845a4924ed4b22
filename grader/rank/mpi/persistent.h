/* Persistent collectives. MPICH runs them under handles of its own, and their buffers are checked and lent
 * here, from each start to its completion. The last three do nothing for any other handle. */
#ifndef CLINIC_RANK_MPI_PERSISTENT_H
#define CLINIC_RANK_MPI_PERSISTENT_H

#include "rank/mpi/collective.h"

int persistent_adopt(Call *call, MPI_Request handle, MPI_Comm comm, const Collective *collective);
bool persistent_start(Call *call, MPI_Request handle); /* false with call->error set */
void persistent_complete(const Call *call, MPI_Request handle);
void persistent_forget(MPI_Request handle);

#endif
