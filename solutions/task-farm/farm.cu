/* The Mandelbrot set, by a task farm. The picture is cut into bands of rows. Rank 0 gives each worker a band,
 * and another whenever it hands one in, so that a worker with a slow band gets fewer. */
#include "farm.h"

#include "cuda_check.h"
#include "host_memory.h"

enum { MANAGER = 0, BLOCK = 64, BAND = 8, NO_MORE = -1 };
enum { TAG_TASK, TAG_HEADER, TAG_SHADES };

__global__ void shade_band(View view, int top, unsigned char *shades) {
    int column = blockIdx.x * BLOCK + threadIdx.x;
    if (column >= view.columns) return;
    shades[blockIdx.y * view.columns + column] =
        shade_of(view.real[column], view.imaginary[top + blockIdx.y], view.most_steps);
}

static int bands_in(View view) { return (view.rows + BAND - 1) / BAND; }

static int rows_in(View view, int band) { return min(BAND, view.rows - band * BAND); }

static void draw_band(View d_view, int band, unsigned char *d_shades, unsigned char *h_shades) {
    dim3 grid((d_view.columns + BLOCK - 1) / BLOCK, rows_in(d_view, band));
    shade_band<<<grid, BLOCK>>>(d_view, band * BAND, d_shades);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(h_shades, d_shades, grid.y * d_view.columns, cudaMemcpyDeviceToHost));
}

static void work(View d_view, unsigned char *d_shades, MPI_Comm comm) {
    unsigned char *h_band = HOST_ARRAY(unsigned char, BAND *d_view.columns);
    for (int band;;) {
        MPI_Recv(&band, 1, MPI_INT, MANAGER, TAG_TASK, comm, MPI_STATUS_IGNORE);
        if (band == NO_MORE) break;
        draw_band(d_view, band, d_shades, h_band);
        int count = rows_in(d_view, band) * d_view.columns;
        MPI_Request requests[2];
        MPI_Isend(&band, 1, MPI_INT, MANAGER, TAG_HEADER, comm, &requests[0]);
        MPI_Isend(h_band, count, MPI_UNSIGNED_CHAR, MANAGER, TAG_SHADES, comm, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    free(h_band);
}

static void deal(int worker, int *dealt, int bands, MPI_Comm comm) {
    int task = *dealt < bands ? (*dealt)++ : NO_MORE;
    MPI_Send(&task, 1, MPI_INT, worker, TAG_TASK, comm);
}

static void manage(unsigned char *h_shades, View view, int ranks, MPI_Comm comm) {
    int bands = bands_in(view), dealt = 0;
    for (int worker = 1; worker < ranks; worker++) deal(worker, &dealt, bands, comm);

    for (int received = 0; received < bands; received++) {
        int band;
        MPI_Status header;
        MPI_Recv(&band, 1, MPI_INT, MPI_ANY_SOURCE, TAG_HEADER, comm, &header);
        unsigned char *place = h_shades + band * BAND * view.columns;
        int count = rows_in(view, band) * view.columns;
        MPI_Recv(place, count, MPI_UNSIGNED_CHAR, header.MPI_SOURCE, TAG_SHADES, comm, MPI_STATUS_IGNORE);
        deal(header.MPI_SOURCE, &dealt, bands, comm);
    }
}

static float *upload(const float *h_numbers, int count) {
    float *d_numbers;
    CUDA_CHECK(cudaMalloc(&d_numbers, count * sizeof(float)));
    CUDA_CHECK(cudaMemcpy(d_numbers, h_numbers, count * sizeof(float), cudaMemcpyHostToDevice));
    return d_numbers;
}

void draw_picture(unsigned char *h_shades, View view, MPI_Comm comm) {
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    if (rank == MANAGER && ranks > 1) return manage(h_shades, view, ranks, comm);

    float *d_real = upload(view.real, view.columns), *d_imaginary = upload(view.imaginary, view.rows);
    View d_view = {view.rows, view.columns, view.most_steps, d_real, d_imaginary};
    unsigned char *d_shades;
    CUDA_CHECK(cudaMalloc(&d_shades, BAND * view.columns));
    if (ranks > 1)
        work(d_view, d_shades, comm);
    else
        for (int band = 0; band < bands_in(view); band++)
            draw_band(d_view, band, d_shades, h_shades + band * BAND * view.columns);
    CUDA_CHECK(cudaFree(d_shades));
    CUDA_CHECK(cudaFree(d_imaginary));
    CUDA_CHECK(cudaFree(d_real));
}
