// The result is printed, and nothing tests it.
// RUN: --orders 4
// SAYS: in place of
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int digits = 0, got;
    if (rank != 0) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i < size; i++) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // BUG: race
        digits = 10 * digits + got;
    }
    if (rank == 0) printf("the number is %d\n", digits);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
