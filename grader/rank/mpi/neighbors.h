/* A rank's neighbours in a communicator's topology. */
#ifndef CLINIC_RANK_MPI_NEIGHBORS_H
#define CLINIC_RANK_MPI_NEIGHBORS_H

#include <mpi.h>
#include <stdbool.h>

typedef struct {
    int count;  /* 0 if there is no topology, which MPICH then refuses */
    int *ranks; /* for the caller to free; NULL where none can be MPI_PROC_NULL */
} Neighbors;

Neighbors neighbors_of(MPI_Comm comm, bool sources);

#endif
