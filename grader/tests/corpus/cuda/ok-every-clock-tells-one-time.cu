// A sleep and a timed wait count on every clock, and a loop that waits for a clock ends.
#include "../case.h"
#include <chrono>
#include <condition_variable>
#include <math.h>
#include <omp.h>
#include <sys/time.h>
#include <unistd.h>
static void read_all(double seconds[4]) {
    timespec steady;
    timeval calendar;
    clock_gettime(CLOCK_MONOTONIC, &steady), gettimeofday(&calendar, NULL);
    seconds[0] = steady.tv_sec + 1e-9 * steady.tv_nsec;
    seconds[1] = calendar.tv_sec + 1e-6 * calendar.tv_usec;
    seconds[2] = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    seconds[3] = omp_get_wtime();
}
int main() {
    double before[4], after[4];
    std::mutex lock;
    std::unique_lock<std::mutex> held(lock);
    read_all(before);
    usleep(50000);
    bool right = !std::condition_variable().wait_for(held, std::chrono::milliseconds(50), [] { return false; });
    for (double start = omp_get_wtime(); omp_get_wtime() - start < 0.1;) continue;
    read_all(after);
    for (int i = 0; i < 4; i++) right &= after[i] - before[i] > 0.199 && fabs(after[i] - before[i] - (after[0] - before[0])) < 0.02;
    return answer(right);
}
