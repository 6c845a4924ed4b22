// Each short job goes to a stream that is free, so none goes behind the long one.
#include "../case.h"
#include <time.h>
__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) continue;
}
int main() {
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream), spin<<<1, 1, 0, stream>>>(1);
    cudaDeviceSynchronize();
    clock_t start = clock();
    spin<<<1, 1, 0, streams[0]>>>(80000000);
    int jobs[2] = {0, 0};
    for (int i = 0; jobs[0] + jobs[1] < 8; i = 1 - i)
        if (cudaStreamQuery(streams[i]) == cudaSuccess) spin<<<1, 1, 0, streams[i]>>>(2000000), jobs[i]++;
    while (cudaStreamQuery(streams[0]) == cudaErrorNotReady) continue;
    cudaDeviceSynchronize();
    printf("%d and %d jobs in %ld ticks\n", jobs[0], jobs[1], (long)(clock() - start));
    return answer(jobs[0] == 0);
}
