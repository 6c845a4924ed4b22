// A CUDA-aware MPI takes this, so it is not the program's fault.
// SAYS: device memory in this MPI call
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int *numbers = device_filled(64, 1);
    cudaDeviceSynchronize();
    MPI_Bcast_c(numbers, 64, MPI_INT, 0, MPI_COMM_WORLD);
    return MPI_Finalize();
}
