// A fast rank's second message is taken for the first round.
// RUN: --orders 4
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int round = 0; round < 2; round++) {
        if (rank != 0) MPI_Send(&round, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        for (int i = 1, got; rank == 0 && i < size; i++) {
            MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // BUG: race
            right &= got == round;
        }
    }
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
