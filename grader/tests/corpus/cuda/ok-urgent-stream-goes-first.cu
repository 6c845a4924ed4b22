// A kernel of high priority goes in between the waves of a long one, and one of low priority does not.
#include "../case.h"
#include <omp.h>
__global__ void nap(int laps) {
    for (int lap = 0; lap < laps; lap++) __nanosleep(100000);
}
static double wait_behind_long_kernel(int priority) {
    cudaStream_t bulk, own;
    cudaStreamCreateWithFlags(&bulk, cudaStreamNonBlocking);
    cudaStreamCreateWithPriority(&own, cudaStreamNonBlocking, priority);
    nap<<<132 * 2 * 20, 1024, 0, bulk>>>(2);
    double start = omp_get_wtime();
    nap<<<1, 1024, 0, own>>>(0);
    cudaStreamSynchronize(own);
    double waited = omp_get_wtime() - start;
    cudaDeviceSynchronize();
    return waited;
}
int main() {
    int low, high, clamped, of_default;
    cudaStream_t too_urgent;
    cudaDeviceGetStreamPriorityRange(&low, &high);
    cudaStreamCreateWithPriority(&too_urgent, cudaStreamDefault, high - 1);
    cudaStreamGetPriority(too_urgent, &clamped);
    cudaStreamGetPriority(0, &of_default);
    wait_behind_long_kernel(low);
    return answer(clamped == high && of_default == 0 && wait_behind_long_kernel(low) > 3 * wait_behind_long_kernel(high));
}
