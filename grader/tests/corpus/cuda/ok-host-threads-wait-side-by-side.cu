// Threads that each wait for a stream of their own take as long as one. A barrier or a join puts them in a row.
// RUN: -Xcompiler -fopenmp
#include "../case.h"
#include <omp.h>
#include <thread>
enum { THREADS = 3 };
__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) continue;
}
static cudaStream_t streams[THREADS];
static void job(int i) { spin<<<1, 1, 0, streams[i]>>>(20000000), cudaStreamSynchronize(streams[i]); }
static double one_job;
template <class Work> static bool takes(int jobs, Work work) {
    double start = omp_get_wtime();
    work();
    double took = (omp_get_wtime() - start) / one_job;
    printf("%.2f jobs' time, for %d\n", took, jobs);
    return took > jobs - 0.4 && took < jobs + 0.7;
}
int main() {
    for (int i = 0; i < THREADS; i++) cudaStreamCreate(&streams[i]), job(i);
    double start = omp_get_wtime();
    job(0);
    one_job = omp_get_wtime() - start;
    bool right = takes(1, [] {
#pragma omp parallel num_threads(THREADS)
        job(omp_get_thread_num());
    });
    right &= takes(THREADS, [] {
#pragma omp parallel num_threads(THREADS)
        for (int turn = 0; turn < THREADS; turn++) {
            if (turn == omp_get_thread_num()) job(turn);
#pragma omp barrier
        }
    });
    right &= takes(1, [] {
        std::thread threads[THREADS];
        for (int i = 0; i < THREADS; i++) threads[i] = std::thread(job, i);
        for (std::thread &thread : threads) thread.join();
    });
    right &= takes(THREADS, [] {
        for (int i = 0; i < THREADS; i++) std::thread(job, i).join();
    });
    return answer(right);
}
