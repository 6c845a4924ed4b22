// A task farm that probes, prints who did what, and adds floats as they come.
// RUN: --orders 8
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    float sum = 0, part = 0;
    double start = MPI_Wtime();
    for (int task = 0; rank == 0 && task < 10 + size - 1; task++) {
        MPI_Status status;
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        MPI_Recv(&part, 1, MPI_FLOAT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&task, 1, MPI_INT, status.MPI_SOURCE, 0, MPI_COMM_WORLD);
        printf("task %d goes to rank %d\n", task, status.MPI_SOURCE);
        sum += part;
    }
    for (int task = 0; rank != 0 && task < 10; part = 1.f / (task + 3))
        MPI_Sendrecv(&part, 1, MPI_FLOAT, 0, 0, &task, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0) printf("sum %.9f\ntook %f s\n", sum, MPI_Wtime() - start);
    right = sum > 1.6 && sum < 1.61;
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
