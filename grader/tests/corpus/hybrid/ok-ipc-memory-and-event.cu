// Each rank writes into its neighbour's memory, and an event that they share says when.
// RUN: --devices 3
#include "../case.h"
#include <mpi.h>
__global__ void fill(int *out, int value) { out[threadIdx.x] = value; }
__global__ void total(const int *in, int *out) { atomicAdd(out, in[threadIdx.x]); }
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int up = (rank + 1) % size, down = (rank + size - 1) % size;
    int devices, *mine, *theirs;
    cudaGetDeviceCount(&devices);
    cudaSetDevice(rank % devices);
    int *sum = device_filled(1, 0);
    struct { cudaIpcMemHandle_t memory; cudaIpcEventHandle_t event; } own, from_up, from_down;
    cudaEvent_t written, their_writing;
    cudaMalloc(&mine, 32 * sizeof(int));
    cudaEventCreateWithFlags(&written, cudaEventInterprocess | cudaEventDisableTiming);
    cudaIpcGetMemHandle(&own.memory, mine);
    cudaIpcGetEventHandle(&own.event, written);
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, down, 0, &from_up, sizeof own, MPI_BYTE, up, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, up, 0, &from_down, sizeof own, MPI_BYTE, down, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    cudaIpcOpenMemHandle((void **)&theirs, from_up.memory, cudaIpcMemLazyEnablePeerAccess);
    cudaIpcOpenEventHandle(&their_writing, from_down.event);
    fill<<<1, 32>>>(theirs, rank + 1);
    cudaEventRecord(written);
    MPI_Barrier(MPI_COMM_WORLD);
    cudaStreamWaitEvent(0, their_writing);
    total<<<1, 32>>>(mine, sum);
    right = device_value(sum) == 32 * (down + 1);
    cudaIpcCloseMemHandle(theirs);
    MPI_Barrier(MPI_COMM_WORLD);
    cudaFree(mine);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
