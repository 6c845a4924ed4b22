// Results taken from any source are stored as if they came in rank order.
// RUN: --orders 8
// SAYS: in another it took rank 2's
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int result[3] = {0}, mine = 10 * rank;
    if (rank != 0) {
        MPI_Send(&mine, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    for (int from = 1; rank == 0 && from < 3; from++)
        MPI_Recv(&result[from], 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // BUG: race
    right = result[1] == 10 && result[2] == 20;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
