// Ranks on one GPU take turns, so all of them need about as long as one that does all their work.
#include "../case.h"
#include <mpi.h>
__global__ void count(float *total) { atomicAdd(total, 1.0f); }
static double seconds_for(int launches, float *total) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < launches; i++) count<<<2048, 256>>>(total);
    cudaDeviceSynchronize();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime() - start;
}
int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    float *total = device_filled(1, 0.0f);
    seconds_for(1, total);
    double alone = seconds_for(rank ? 0 : 4 * ranks, total), together = seconds_for(4, total);
    MPI_Finalize();
    return rank ? 0 : answer(together > 0.8 * alone && together < 1.6 * alone);
}
