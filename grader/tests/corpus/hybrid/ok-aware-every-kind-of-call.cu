// Device pointers in collectives, persistent requests, a column type, packing and a window.
#include "../case.h"
#include <mpi.h>
__global__ void fill(int *out, int value) { out[threadIdx.x] = value; }
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int up = (rank + 1) % size, down = (rank + size - 1) % size;
    int *mine = device_filled(64, rank + 1), *all = device_filled(64, 0);
    MPI_Allreduce(mine, all, 8, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    right &= device_value(all + 7) == size * (size + 1) / 2 && device_value(all + 8) == 0;
    MPI_Request requests[2];
    MPI_Iallgather(mine, 2, MPI_INT, all, 2, MPI_INT, MPI_COMM_WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
    right &= device_value(all + 2 * size - 1) == size;

    MPI_Datatype column;
    MPI_Type_vector(8, 1, 8, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Recv_init(all + 7, 1, column, down, 0, MPI_COMM_WORLD, requests);
    MPI_Send_init(mine, 8, MPI_INT, up, 0, MPI_COMM_WORLD, requests + 1);
    for (int step = 0; step < 3; step++) {
        fill<<<1, 8>>>(mine, 10 * step + rank);
        cudaDeviceSynchronize();
        MPI_Startall(2, requests);
        fill<<<1, 7>>>(all + 8, -5); // beside the column, while it arrives
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        right &= device_value(all + 15) == 10 * step + down && device_value(all + 14) == -5;
    }
    MPI_Request_free(requests), MPI_Request_free(requests + 1);

    int packed[8], position = 0;
    MPI_Pack(all + 7, 1, column, packed, sizeof packed, &position, MPI_COMM_WORLD);
    right &= packed[7] == 20 + down;
    MPI_Type_free(&column);

    MPI_Win window;
    MPI_Win_create(all, 64 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(mine, 4, MPI_INT, up, 32, 4, MPI_INT, window);
    MPI_Win_fence(0, window);
    right &= device_value(all + 35) == 20 + down && device_value(all + 14) == -5;
    MPI_Win_free(&window);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
