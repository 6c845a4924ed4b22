// The device buffer is freed under an open send.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int up = (rank + 1) % size, down = (rank + size - 1) % size;
    int *mine = device_filled(32, 0), got[32];
    MPI_Request request;
    MPI_Isend(mine, 32, MPI_INT, up, 0, MPI_COMM_WORLD, &request);
    MPI_Recv(got, 32, MPI_INT, down, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    cudaFree(mine); // BUG: buffer-in-use
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
