// The host waits for one stream, and the kernel is in the other.
#include "../case.h"
#include <mpi.h>
__global__ void fill(int *out, int value) { out[threadIdx.x] = value; }
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int up = (rank + 1) % size, down = (rank + size - 1) % size;
    int *mine = device_filled(32, 0);
    cudaStream_t work, other;
    cudaStreamCreate(&work), cudaStreamCreate(&other);
    fill<<<1, 32, 0, work>>>(mine, up + down);
    cudaStreamSynchronize(other);
    MPI_Allreduce(MPI_IN_PLACE, mine, 32, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // BUG: buffer-in-use
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
