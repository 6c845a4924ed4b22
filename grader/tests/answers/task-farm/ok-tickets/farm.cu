/* No manager: ranks take tickets from a counter in a window, and put their chunks into rank 0's picture. */
#include "cuda_check.h"
#include "farm.h"
#include <string.h>
enum { CH = 256 };
__global__ void k(unsigned char *o, const float *re, const float *im, int C, long first, int n, int m) {
    int t = blockIdx.x * 64 + threadIdx.x;
    if (t < n) {
        long p = first + t;
        o[t] = shade_of(re[p % C], im[p / C], m);
    }
}
void draw_picture(unsigned char *h, View v, MPI_Comm comm) {
    long N = (long)v.rows * v.columns;
    if (!N) return;
    int rank, P;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &P);
    float *re, *im;
    unsigned char *d, buf[CH], *pic;
    int *ctr, one = 1;
    CUDA_CHECK(cudaMalloc(&re, 4 * v.columns));
    CUDA_CHECK(cudaMalloc(&im, 4 * v.rows));
    CUDA_CHECK(cudaMalloc(&d, CH));
    CUDA_CHECK(cudaMemcpy(re, v.real, 4 * v.columns, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(im, v.imaginary, 4 * v.rows, cudaMemcpyHostToDevice));
    MPI_Win wc, wp;
    MPI_Win_allocate(rank ? 0 : 4, 4, MPI_INFO_NULL, comm, &ctr, &wc);
    MPI_Win_allocate(rank ? 0 : N, 1, MPI_INFO_NULL, comm, &pic, &wp);
    if (!rank) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, wc);
        *ctr = 0;
        MPI_Win_unlock(0, wc);
    }
    MPI_Barrier(comm);
    for (;;) {
        int t;
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, wc);
        MPI_Fetch_and_op(&one, &t, MPI_INT, 0, 0, MPI_SUM, wc);
        MPI_Win_unlock(0, wc);
        long f = (long)t * CH;
        if (f >= N) break;
        int n = N - f < CH ? N - f : CH;
        k<<<CH / 64, 64>>>(d, re, im, v.columns, f, n, v.most_steps);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpy(buf, d, n, cudaMemcpyDeviceToHost));
        MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, wp);
        MPI_Put(buf, n, MPI_BYTE, 0, f, n, MPI_BYTE, wp);
        MPI_Win_unlock(0, wp);
    }
    MPI_Barrier(comm);
    if (!rank) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, wp);
        memcpy(h, pic, N);
        MPI_Win_unlock(0, wp);
    }
    MPI_Win_free(&wc);
    MPI_Win_free(&wp);
    CUDA_CHECK(cudaFree(re));
    CUDA_CHECK(cudaFree(im));
    CUDA_CHECK(cudaFree(d));
}
