// A stream's next kernel starts only when its host function has returned.
#include "../case.h"
#include <omp.h>
#include <unistd.h>
__global__ void nap() {
    for (int lap = 0; lap < 200; lap++) __nanosleep(100000);
}
static void doze(void *) { usleep(50000); }
static double time_kernel(bool after_doze) {
    double start = omp_get_wtime();
    if (after_doze) cudaLaunchHostFunc(0, doze, NULL);
    nap<<<1, 1>>>();
    cudaDeviceSynchronize();
    return omp_get_wtime() - start;
}
int main() {
    time_kernel(false);
    double alone = time_kernel(false);
    return answer(time_kernel(true) > alone + 0.045);
}
