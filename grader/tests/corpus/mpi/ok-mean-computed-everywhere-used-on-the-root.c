// The other ranks compute with garbage, and throw it away.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int total;
    MPI_Reduce(&rank, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    int right = total / size == (size - 1) / 2;
    MPI_Finalize();
    return rank ? 0 : answer(right);
}
