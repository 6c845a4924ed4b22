// Its only call into OpenMP's library is one that the kit wraps.
// RUN: -fopenmp
#include "../case.h"
int main(void) {
    int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
    threads++;
    return answer(threads == 2);
}
