// One rank meets a set-up error and leaves the function before its Allreduce.
// SAYS: one rank has skipped a call
#include "../case.h"
#include <mpi.h>
static int set_up(int rank, int *cells) {
    int failed = rank == 1, mine = 10;
    if (failed) return 1;
    MPI_Allreduce(&mine, cells, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // BUG: collective-mismatch deadlock
    return failed;
}
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int cells = 0, stop = set_up(rank, &cells), any = 0;
    MPI_Allreduce(&stop, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD); // BUG: collective-mismatch deadlock
    int right = any == 1 && cells == 10 * size;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
