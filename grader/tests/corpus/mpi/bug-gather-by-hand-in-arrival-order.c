// Slot i is meant for rank i.
// RUN: --orders 4
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int squares[8], mine = rank * rank;
    if (rank) MPI_Send(&mine, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; !rank && i < size; i++) MPI_Recv(&squares[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // BUG: race
    for (int i = 1; !rank && i < size; i++) printf("the square of %d is %d\n", i, squares[i]);
    MPI_Finalize();
    return 0;
}
