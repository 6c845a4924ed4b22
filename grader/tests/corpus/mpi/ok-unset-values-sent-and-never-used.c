// Off the root, a mean is computed from garbage and thrown away. The tail of a buffer travels unset.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double mine = rank, sum, *part = malloc(8 * sizeof *part);
    MPI_Reduce(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    double mean = sum / size;
    if (rank == 0) part[0] = mean;
    MPI_Bcast(part, 8, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    right = part[0] == 1;
    free(part);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
