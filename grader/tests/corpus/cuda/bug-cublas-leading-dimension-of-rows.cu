// The leading dimensions are those of C arrays.
// SAYS: column by column
#include "../case.h"
#include <cublas_v2.h>
int main() {
    float *a = device_filled(8, 1.f), *b = device_filled(12, 1.f), *c, host[8] = {0}, one = 1, zero = 0;
    cudaMalloc(&c, 6 * sizeof(float));
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 3, 4, &one, a, 2, b, 3, &zero, c, 2); // BUG: cuda-error
    return answer(device_value(c) == 4);
}
