// A grouped ring, replayed from a graph; then work that goes on while a rank waits in MPI; then a split.
// RUN: --devices 3
#include "../case.h"
#include <mpi.h>
#include <nccl.h>
__global__ void take(int *mine, const int *got) { mine[threadIdx.x] = got[threadIdx.x]; }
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
    cudaGraph_t graph;
    cudaGraphExec_t step;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    ncclGroupStart();
    ncclSend(mine, 32, ncclInt, up, comm, stream);
    ncclRecv(got, 32, ncclInt, down, comm, stream);
    ncclGroupEnd();
    take<<<1, 32, 0, stream>>>(mine, got);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&step, graph, 0);
    for (int i = 0; i <= size; i++) cudaGraphLaunch(step, stream);
    if (rank == 0) cudaStreamSynchronize(stream);
    MPI_Barrier(MPI_COMM_WORLD);
    right &= device_value(mine) == down + 1;

    ncclComm_t half;
    ncclCommSplit(comm, rank % 2, -rank, &half, NULL);
    ncclAllGather(mine, got, 1, ncclInt, half, stream);
    right &= device_value(got) == (size == 1 || rank % 2 ? 1 : 2);
    cudaGraphExecDestroy(step), cudaGraphDestroy(graph); // NCCL waits for the graphs that use a communicator
    ncclCommDestroy(half), ncclCommDestroy(comm);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
