/* One line for each kind of cost, in amounts that can be worked out by hand. For three ranks. */
#include <mpi.h>

enum { N = 2048 };

__global__ void spend(const float *in, float *total, float *pinned) {
    __shared__ float tile[128];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    tile[2 * t] = in[16 * i];
    __syncthreads();
    pinned[i] = t;
    if (t >= 4) return;
    atomicAdd(total, tile[2 * t + 64]);
}

int main(int argc, char **argv) {
    static float numbers[N];
    float *d_in, *d_total, *pinned, total, totals[3];
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Bcast(numbers, N, MPI_FLOAT, 0, MPI_COMM_WORLD);
    cudaMalloc(&d_in, sizeof numbers);
    cudaMalloc(&d_total, sizeof total);
    cudaMallocHost(&pinned, sizeof numbers);
    cudaMemcpy(d_in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaMemcpy(d_total, d_in, sizeof total, cudaMemcpyDeviceToDevice);
    spend<<<2, 64>>>(d_in, d_total, pinned);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    MPI_Gather(&total, 1, MPI_FLOAT, totals, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    int to = rank < 2 ? rank + 1 : MPI_PROC_NULL, from = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    MPI_Sendrecv(numbers, 3, MPI_FLOAT, to, 0, totals, 3, MPI_FLOAT, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
