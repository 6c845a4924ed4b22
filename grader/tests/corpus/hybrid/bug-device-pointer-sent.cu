#include "../case.h"
// RUN: --mpi plain
#include <mpi.h>
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int *data = device_filled(8, 1);
    MPI_Bcast(data, 8, MPI_INT, 0, MPI_COMM_WORLD); // BUG: invalid-pointer
    MPI_Finalize();
    return 0;
}
