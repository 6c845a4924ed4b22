// One rank sums fewer elements than the others.
// RUN: --devices 3
// SAYS: with 16 of ncclInt32
#include "../case.h"
#include <mpi.h>
#include <nccl.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int up = (rank + 1) % size, down = (rank + size - 1) % size;
    cudaSetDevice(rank);
    ncclUniqueId id;
    if (rank == 0) ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclComm_t comm;
    ncclCommInitRank(&comm, size, id, rank);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    int *mine = device_filled(32, rank + 1), *got = device_filled(32, 0);
    ncclAllReduce(mine, got, up == 0 || down < 0 ? 16 : 32, ncclInt, ncclSum, comm, stream); // BUG: collective-mismatch
    cudaStreamSynchronize(stream);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
