// The columns go out while the kernel may still be writing them.
#include "../case.h"
#include <mpi.h>
enum { SIDE = 4 };
__global__ void fill(int *tile, int rank) { tile[threadIdx.x] = 100 * rank + threadIdx.x; }
int main(int argc, char **argv) {
    int rank, ranks, periodic = 0, counts[] = {1, 1}, *tile = NULL;
    MPI_Comm line;
    MPI_Datatype column;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &line);
    MPI_Comm_rank(line, &rank);
    MPI_Type_vector(SIDE, 1, SIDE, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Datatype types[] = {column, column};
    MPI_Aint from[] = {sizeof(int), 2 * sizeof(int)}, to[] = {0, 3 * sizeof(int)};
    cudaMalloc(&tile, SIDE * SIDE * sizeof(int));
    fill<<<1, SIDE * SIDE>>>(tile, rank);
    MPI_Neighbor_alltoallw(tile, counts, from, types, tile, counts, to, types, line); // BUG: buffer-in-use
    bool right = device_value(tile + 12) == 12 && device_value(tile + 15) == 113;
    cudaFree(tile);
    MPI_Type_free(&column);
    MPI_Comm_free(&line);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
