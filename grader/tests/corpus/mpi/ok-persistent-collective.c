// Its buffers are the program's own between a wait and the next start.
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int mine = 0, sum = 0;
    MPI_Request request;
    MPI_Allreduce_init(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 1; round < 3; round++) {
        mine = round;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        right &= sum == round * size;
    }
    MPI_Request_free(&request);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
