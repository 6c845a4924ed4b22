// Each frame allocates and none frees, until the GPU is full.
// SAYS: not yet freed
#include "../case.h"
__global__ void draw(int *frame) { frame[threadIdx.x] = 1; } // BUG: invalid-pointer
int main() {
    int drawn = 0;
    for (int f = 0; f < 100; f++) {
        int *frame = NULL;
        cudaMalloc(&frame, (size_t)2 << 30); // ALSO:
        draw<<<1, 32>>>(frame);
        drawn += device_value(frame);
    }
    return answer(drawn == 100);
}
