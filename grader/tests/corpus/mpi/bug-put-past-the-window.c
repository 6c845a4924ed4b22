// The displacement is in bytes, and the window counts in ints.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int *cells;
    MPI_Win win;
    MPI_Win_allocate(size * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    for (int i = 0; i < size; i++) cells[i] = 0;
    MPI_Win_fence(0, win);
    MPI_Put(&rank, 1, MPI_INT, 0, rank * sizeof(int), 1, MPI_INT, win); // BUG: out-of-bounds
    MPI_Win_fence(0, win);
    right = cells[2] == 2;
    MPI_Win_free(&win);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
