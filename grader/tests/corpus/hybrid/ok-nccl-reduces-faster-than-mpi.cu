// MPI adds on the host, so NCCL is far faster on a large array in device memory.
// RUN: --devices 3
#include "../case.h"
#include <mpi.h>
#include <nccl.h>
enum { N = 1 << 20 };
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    cudaSetDevice(rank);
    ncclUniqueId id;
    ncclComm_t comm;
    if (rank == 0) ncclGetUniqueId(&id);
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    ncclCommInitRank(&comm, size, id, rank);
    float *v = device_filled(N, 1.f);
    double at[3];
    MPI_Barrier(MPI_COMM_WORLD);
    at[0] = MPI_Wtime();
    ncclAllReduce(v, v, N, ncclFloat, ncclSum, comm, 0), cudaDeviceSynchronize();
    at[1] = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, v, N, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    at[2] = MPI_Wtime();
    ncclCommDestroy(comm);
    MPI_Finalize();
    return rank == 0 ? answer(at[2] - at[1] > 2 * (at[1] - at[0])) : 0;
}
