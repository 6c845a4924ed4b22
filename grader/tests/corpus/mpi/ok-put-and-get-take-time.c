// Bytes take as long to cross the network by a put or a get as by a send.
// RUN: --per-node 1
#include "../case.h"
#include <mpi.h>
enum { BYTES = 32 << 20, SEND = 0, PUT, GET, WAYS };
int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    char *own = calloc(BYTES, 1), *shown = calloc(BYTES, 1);
    MPI_Win window;
    MPI_Win_create(shown, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    double took[WAYS];
    for (int way = SEND; way < WAYS; way++) {
        MPI_Win_fence(0, window);
        double start = MPI_Wtime();
        if (way == SEND && rank == 0) MPI_Send(own, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        if (way == SEND && rank == 1) MPI_Recv(own, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (way == PUT && rank == 0) MPI_Put(own, BYTES, MPI_BYTE, 1, 0, BYTES, MPI_BYTE, window);
        if (way == GET && rank == 0) MPI_Get(own, BYTES, MPI_BYTE, 1, 0, BYTES, MPI_BYTE, window);
        MPI_Win_fence(0, window);
        took[way] = MPI_Wtime() - start;
    }
    MPI_Win_free(&window);
    MPI_Finalize();
    free(own), free(shown);
    return rank == 1 ? answer(took[PUT] > took[SEND] / 2 && took[GET] > took[SEND] / 2) : 0;
}
