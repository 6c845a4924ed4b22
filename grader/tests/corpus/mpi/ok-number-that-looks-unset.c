// The program computes the very number that an unset int holds.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int mine = -16843010 + rank, total = 0;
    MPI_Allreduce(&mine, &total, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    printf("%d\n", total);
    right = total == -16843010;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
