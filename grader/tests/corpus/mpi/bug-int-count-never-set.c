// An int is no longer the pattern once it has been added to, so only a second run can tell.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int mine, total = 0;
    for (int i = rank; i < 30; i += size) mine += i;
    MPI_Allreduce(&mine, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // BUG: uninitialized
    right = total == 435;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
