// The kernel is queued while the receive may still be filling its input.
// SAYS: may still be writing
#include "../case.h"
#include <mpi.h>
__global__ void twice(int *v) { v[threadIdx.x] *= 2; }
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int up = (rank + 1) % size, down = (rank + size - 1) % size;
    int *mine = device_filled(32, rank), *halo = device_filled(32, 0);
    MPI_Request request;
    MPI_Irecv(halo, 32, MPI_INT, down, 0, MPI_COMM_WORLD, &request); // BUG: buffer-in-use
    MPI_Send(mine, 32, MPI_INT, up, 0, MPI_COMM_WORLD);
    twice<<<1, 32>>>(halo);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
