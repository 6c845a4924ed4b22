// "I made it volatile" is the usual wrong cure for a lost update; 256 threads add and the total is not 256.
// SAYS: volatile only keeps
#include "../case.h"
__global__ void count(volatile int *total) {
    *total = *total + 1; // BUG: race
}
int main() {
    int *total = device_filled(1, 0);
    count<<<4, 64>>>(total);
    return answer(device_value(total) == 256);
}
