// A rank hides the other GPUs from itself, so each is on device 0, and NCCL still has one for each.
// RUN: --devices 3
#include "../case.h"
#include <mpi.h>
#include <nccl.h>
int main(int argc, char **argv) {
    int rank, size, count;
    setenv("CUDA_VISIBLE_DEVICES", getenv("MPI_LOCALRANKID"), 1);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    cudaGetDeviceCount(&count);
    ncclUniqueId id;
    ncclComm_t comm;
    if (rank == 0) ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&comm, size, id, rank);
    ncclCommDestroy(comm);
    MPI_Finalize();
    return rank == 0 ? answer(count == 1) : 0;
}
