// Every rank goes on with a sum that only the root has.
// SAYS: only the root has the result
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double mine = rank, sum, spread = 0;
    MPI_Reduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    double offset = mine - sum / size;
    MPI_Reduce(&offset, &spread, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD); // BUG: uninitialized
    right = spread == 0;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
