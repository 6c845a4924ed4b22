// A kernel that waits on its own clock, or sleeps, takes that long; and it can time its own work.
#include "../case.h"
__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}
__global__ void doze(int times) {
    for (int i = 0; i < times; i++) __nanosleep(500000);
}
__global__ void time_work(float *v, int laps, long long *cycles) {
    long long start = clock64();
    __syncthreads();
    for (int i = 0; i < laps && threadIdx.x == 63; i++) *v = sqrtf(*v + i);
    __syncthreads();
    if (threadIdx.x == 0) *cycles = clock64() - start;
}
template <class Launch> static float milliseconds(Launch launch) {
    cudaEvent_t start, stop;
    float time;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    launch(), cudaEventRecord(start), launch(), cudaEventRecord(stop);
    cudaEventSynchronize(stop), cudaEventElapsedTime(&time, start, stop);
    return time;
}
int main() {
    float *v = device_filled(1, 1.0f);
    long long *cycles = device_filled(2, 0LL);
    float spun = milliseconds([] { spin<<<4, 64>>>(200000000); }), dozed = milliseconds([] { doze<<<1, 1>>>(20); });
    time_work<<<1, 64>>>(v, 1000, cycles), time_work<<<1, 64>>>(v, 10000, cycles + 1);
    double growth = (double)device_value(cycles + 1) / device_value(cycles);
    printf("spun %.1f ms, dozed %.1f ms, growth %.1f\n", spun, dozed, growth);
    return answer(spun > 90 && spun < 130 && dozed > 9 && dozed < 22 && growth > 8 && growth < 12);
}
