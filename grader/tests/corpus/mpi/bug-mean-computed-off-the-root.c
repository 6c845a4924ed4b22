// Every rank needs the mean, and only the root has the total.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double mine = rank, total, spread;
    MPI_Reduce(&mine, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    double gap = mine - total / size, square = gap * gap; // BUG: uninitialized
    MPI_Reduce(&square, &spread, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("variance %g\n", spread / size);
    MPI_Finalize();
    return 0;
}
