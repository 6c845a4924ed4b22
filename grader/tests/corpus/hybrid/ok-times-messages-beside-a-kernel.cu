// Timing MPI while a kernel runs, or polling with a time-out, draws no warning about the clock.
// NO-WARNING
#include "../case.h"
#include <mpi.h>
__global__ void set(int *v) { v[threadIdx.x] = 1; }
int main(int argc, char **argv) {
    int rank, sum = 1, *v = device_filled(32, 0);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double start = MPI_Wtime();
    set<<<1, 32>>>(v);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    double reduced = MPI_Wtime();
    set<<<1, 32>>>(v);
    while (cudaStreamQuery(0) == cudaErrorNotReady && MPI_Wtime() < start + 60) {}
    MPI_Finalize();
    return rank ? 0 : answer(reduced > start && device_value(v) == 1);
}
