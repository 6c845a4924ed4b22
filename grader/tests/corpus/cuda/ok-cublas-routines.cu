// Transposes, padding, steps, a result on the device, and halves.
#include "../case.h"
#include <cublas_v2.h>
int main() {
    const double a[] = {1, 2, 0, 3, 4, 0, 5, 6, 0}, x[] = {1, -7, 2}, one = 1, zero = 0; // 2 x 3, in columns of 3
    double *d_a, *d_x = device_filled(3, 0.), *d_y = device_filled(9, 0.), dot = 0, norm = 0;
    int largest = 0, right = 1;
    cudaMalloc(&d_a, sizeof a);
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSetMatrix(2, 3, sizeof(double), a, 3, d_a, 3);
    cublasSetVector(3, sizeof(double), x, 1, d_x, 1);
    cublasDgemv(blas, CUBLAS_OP_N, 2, 3, &one, d_a, 3, d_x, 1, &zero, d_y, 2);
    right &= device_value(d_y) == -10 && device_value(d_y + 2) == -14;
    cublasDgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 3, 2, &one, d_a, 3, d_a, 3, &zero, d_y, 3);
    right &= device_value(d_y + 5) == 39;
    cublasDgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, &one, d_a, 3, &zero, d_y, 3, d_y, 3);
    right &= device_value(d_y + 1) == 3;
    cublasDdot(blas, 3, d_a, 3, d_x, -1, &dot);
    cublasDnrm2(blas, 2, d_a + 3, 1, &norm);
    cublasIdamax(blas, 3, d_x, 1, &largest);
    cublasDscal(blas, 3, &norm, d_x, 1);
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
    cublasDasum(blas, 3, d_x, 1, d_y);
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);
    right &= dot == -14 && norm == 5 && largest == 2 && device_value(d_y) == 50;

    float *c = device_filled(64, 1.f), two = 2;
    half *h = device_filled(64, __float2half(3));
    cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &two, h, CUDA_R_16F, 8, h, CUDA_R_16F, 8, &two, c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    right &= device_value(c + 63) == 146;
    cublasDestroy(blas);
    return answer(right);
}
