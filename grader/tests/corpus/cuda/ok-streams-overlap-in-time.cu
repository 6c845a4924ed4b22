// Chunks in streams of their own hide uploads and downloads behind each other. Managed memory is slow once.
#include "../case.h"
#include <string.h>
enum { CHUNKS = 8, CHUNK = 1 << 18 };
__global__ void twice(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
static cudaEvent_t start, stop;
static float since_start() {
    float took;
    cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&took, start, stop);
    return took;
}
static float pipeline(float *host, float *device, cudaStream_t *streams, int count) {
    cudaEventRecord(start);
    for (int i = 0; i < CHUNKS; i++) {
        cudaMemcpyAsync(device + i * CHUNK, host + i * CHUNK, CHUNK * sizeof(float), cudaMemcpyDefault, streams[i % count]);
        twice<<<CHUNK / 256, 256, 0, streams[i % count]>>>(device + i * CHUNK);
        cudaMemcpyAsync(host + i * CHUNK, device + i * CHUNK, CHUNK * sizeof(float), cudaMemcpyDefault, streams[i % count]);
    }
    return since_start();
}
int main() {
    float *host, *device = device_filled(CHUNKS * CHUNK, 0.0f), *managed;
    cudaMallocHost(&host, CHUNKS * CHUNK * sizeof(float)), memset(host, 0, CHUNKS * CHUNK * sizeof(float));
    cudaStream_t streams[CHUNKS];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    cudaEventCreate(&start), cudaEventCreate(&stop);
    pipeline(host, device, streams, 1);
    float serial = pipeline(host, device, streams, 1), overlapped = pipeline(host, device, streams, CHUNKS);

    cudaMallocManaged(&managed, CHUNK * sizeof(float)), memset(managed, 0, CHUNK * sizeof(float));
    float touches[2];
    for (float &took : touches) cudaEventRecord(start), twice<<<CHUNK / 256, 256>>>(managed), took = since_start();
    printf("one stream %.3f ms, eight %.3f; first touch %.3f, second %.3f\n", serial, overlapped, touches[0], touches[1]);
    return answer(overlapped < 0.8 * serial && overlapped > 0.4 * serial && touches[0] > 5 * touches[1]);
}
