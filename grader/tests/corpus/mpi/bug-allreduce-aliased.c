// One variable is both buffers of an Allreduce.
// SAYS: MPI_IN_PLACE
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double total = 1;
    MPI_Allreduce(&total, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); // BUG: mpi-error buffer-in-use
    int right = total == size;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
