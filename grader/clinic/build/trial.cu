/* A program that every sound set of tools can build. */
#include <mpi.h>

__global__ void nothing(void) {}

int main(void) {
    nothing<<<1, 1>>>();
    return MPI_Init(NULL, NULL) || MPI_Finalize();
}
