/* Times a launch as a course program does: once to warm up, and then between two events. The same file runs
 * on a card, where the argument asks for the median of several, and on the simulator. */
#ifndef CLINIC_TOOLS_CALIBRATE_STOPWATCH_H
#define CLINIC_TOOLS_CALIBRATE_STOPWATCH_H

#include <algorithm>
#include <stdio.h>
#include <stdlib.h>

enum { MILLION = 1 << 20, BLOCK = 256, MOST_REPEATS = 99 };

#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define ALL_THREADS ((int)(gridDim.x * blockDim.x))

static int repeats = 1;

static void read_repeats(int argc, char **argv) {
    if (argc > 1) repeats = std::clamp(atoi(argv[1]), 1, (int)MOST_REPEATS);
}

/* Whole numbers from 0 up to `limit`, in no order. */
template <typename Number> static Number *random_array(size_t count, unsigned limit) {
    Number *host = (Number *)malloc(count * sizeof(Number)), *device = NULL;
    unsigned long long state = count + limit;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        host[i] = (Number)((unsigned)(state >> 33) % limit);
    }
    cudaMalloc(&device, count * sizeof(Number));
    cudaMemcpy(device, host, count * sizeof(Number), cudaMemcpyHostToDevice);
    free(host);
    return device;
}

/* Kernels of one family do the same job, so their order can be compared. */
template <typename Launch> static void time_launch(const char *family, const char *name, Launch launch) {
    cudaEvent_t start, stop;
    float times[MOST_REPEATS];
    cudaEventCreate(&start), cudaEventCreate(&stop);
    for (int i = 0; i < repeats; i++) {
        launch();
        cudaEventRecord(start), launch(), cudaEventRecord(stop);
        cudaEventSynchronize(stop), cudaEventElapsedTime(&times[i], start, stop);
    }
    if (cudaGetLastError()) exit(EXIT_FAILURE);
    std::sort(times, times + repeats);
    printf("%s\t%s\t%.2f\n", family, name, 1000 * times[repeats / 2]);
}

#define TIME(family, name, ...) time_launch(family, name, [&] { __VA_ARGS__; })

#endif
