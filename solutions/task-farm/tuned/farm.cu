/* The Mandelbrot set, in tasks that are balanced before they start. What changed from the plain version:
 *
 * 1. A task is every nth row, and not a band. Neighbouring rows cost about the same, so all such tasks do
 * too.
 * 2. Equal tasks need no dealing. So each rank takes one, and the manager's GPU works as well.
 * 3. A task is one launch, which fills a GPU where a band did not. */
#include "farm.h"

#include "cuda_check.h"
#include "host_memory.h"

#include <string.h>

enum { ROOT = 0, BLOCK = 32 /* a warp that has finished then makes room at once */ };

__global__ void shade_rows(View view, int rank, int ranks, unsigned char *shades) {
    int column = blockIdx.x * BLOCK + threadIdx.x, row = blockIdx.y * ranks + rank;
    if (column >= view.columns || row >= view.rows) return;
    shades[blockIdx.y * view.columns + column] =
        shade_of(view.real[column], view.imaginary[row], view.most_steps);
}

void draw_picture(unsigned char *h_shades, View view, MPI_Comm comm) {
    if (view.rows == 0) return;
    int rank, ranks, columns = view.columns;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int most_rows = (view.rows + ranks - 1) / ranks, own_rows = (view.rows - rank + ranks - 1) / ranks,
        share = most_rows * columns;

    float *d_real; /* and after it the rest, since each allocation takes time */
    CUDA_CHECK(cudaMalloc(&d_real, (columns + view.rows) * sizeof(float) + share));
    float *d_imaginary = d_real + columns;
    unsigned char *d_shades = (unsigned char *)(d_imaginary + view.rows);
    CUDA_CHECK(cudaMemcpy(d_real, view.real, columns * sizeof(float), cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_imaginary, view.imaginary, view.rows * sizeof(float), cudaMemcpyHostToDevice));
    View d_view = {view.rows, columns, view.most_steps, d_real, d_imaginary};
    shade_rows<<<dim3((columns + BLOCK - 1) / BLOCK, most_rows), BLOCK>>>(d_view, rank, ranks, d_shades);
    CUDA_CHECK(cudaGetLastError());

    unsigned char *h_own = HOST_ARRAY(unsigned char, share),
                  *h_all = HOST_ARRAY(unsigned char, rank == ROOT ? ranks * share : 0);
    CUDA_CHECK(cudaMemcpy(h_own, d_shades, own_rows * columns, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_real));
    MPI_Gather(h_own, share, MPI_UNSIGNED_CHAR, h_all, share, MPI_UNSIGNED_CHAR, ROOT, comm);
    for (int row = 0; row < view.rows && rank == ROOT; row++)
        memcpy(h_shades + row * columns, h_all + row % ranks * share + row / ranks * columns, columns);
    free(h_all);
    free(h_own);
}
