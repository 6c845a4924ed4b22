#include "../case.h"
// A pipeline over chunks, events between streams, polling, callbacks, and pageable memory given to Async calls.
// SAYS: times are modelled
__global__ void add(int *data, int n, int by) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] += by;
}
static int seen;
static void CUDART_CB look(void *host) { seen = *(int *)host; }
int main() {
    enum { CHUNK = 101, CHUNKS = 6, BYTES = CHUNK * sizeof(int) };
    int *host, *data = device_filled(CHUNK * CHUNKS, 0), pageable[CHUNK] = {0}, right = 1;
    cudaStream_t streams[3];
    cudaEvent_t start, done;
    cudaMallocHost(&host, CHUNKS * BYTES);
    cudaEventCreate(&start);
    cudaEventCreate(&done);
    for (int s = 0; s < 3; s++) cudaStreamCreateWithFlags(&streams[s], s ? cudaStreamNonBlocking : cudaStreamDefault);
    cudaEventRecord(start);
    for (int c = 0; c < CHUNKS; c++) {
        for (int i = 0; i < CHUNK; i++) host[c * CHUNK + i] = c;
        int *slot = data + c % 3 * CHUNK;
        cudaMemcpyAsync(slot, host + c * CHUNK, BYTES, cudaMemcpyHostToDevice, streams[c % 3]);
        add<<<2, 64, 0, streams[c % 3]>>>(slot, CHUNK, 10);
        cudaMemcpyAsync(host + c * CHUNK, slot, BYTES, cudaMemcpyDeviceToHost, streams[c % 3]);
    }
    while (cudaStreamQuery(streams[1]) == cudaErrorNotReady) {}
    right &= host[4 * CHUNK] == 14;
    cudaEventRecord(done, streams[2]);
    cudaStreamWaitEvent(streams[0], done);
    add<<<5, 64, 0, streams[0]>>>(data, 3 * CHUNK, 1);
    cudaStreamDestroy(streams[0]);
    right &= device_value(data + 2 * CHUNK) == 16 && host[3 * CHUNK] == 13 && host[5 * CHUNK] == 15;

    cudaMemcpyAsync(data, pageable, BYTES, cudaMemcpyHostToDevice, streams[1]);
    pageable[0] = 9;
    cudaMemcpyAsync(host, data, BYTES, cudaMemcpyDeviceToHost, streams[1]);
    cudaLaunchHostFunc(streams[1], look, host);
    cudaEventRecord(done, streams[1]);
    cudaEventSynchronize(done);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, done);
    cudaFreeHost(host);
    return answer(right && seen == 0 && milliseconds > 0 && cudaGetLastError() == cudaSuccess);
}
