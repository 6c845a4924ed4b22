// The main thread waits for the host function itself, and then uses what the stream has finished with.
#include "../case.h"
#include <atomic>
static std::atomic<int> calls;
static void CUDART_CB done(void *) { calls++; }
int main() {
    int *d = device_filled(1, 7), *h;
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaMallocHost(&h, sizeof(int));
    cudaLaunchHostFunc(s, done, NULL);
    cudaMemcpyAsync(h, d, sizeof(int), cudaMemcpyDeviceToHost, s);
    cudaLaunchHostFunc(s, done, NULL);
    while (calls < 2) continue;
    return answer(*h == 7);
}
