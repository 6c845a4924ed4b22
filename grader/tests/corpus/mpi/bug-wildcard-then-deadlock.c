/* The answer goes to a rank whose data the wildcard has passed over, and which is still sending it. */
// SAYS: this wildcard took a message of rank
#include "world.h"

int main(void) {
    int header = 0, data = 0;
    start();
    for (int round = 1; rank == 0 && round < size; round++) {
        MPI_Status from;
        MPI_Recv(&header, 1, MPI_INT, round, 0, WORLD, &from);
        MPI_Recv(&data, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&data, 1, MPI_INT, size - from.MPI_SOURCE, 2, WORLD); // BUG: deadlock
    }
    if (rank > 0) {
        MPI_Request requests[2];
        MPI_Isend(&rank, 1, MPI_INT, 0, 0, WORLD, &requests[0]);
        MPI_Isend(&rank, 1, MPI_INT, 0, 1, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Recv(&data, 1, MPI_INT, 0, 2, WORLD, MPI_STATUS_IGNORE);
    }
    return finish();
}
