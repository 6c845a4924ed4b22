// The second launch names no stream.
#include "../case.h"
__global__ void add(int *v) { v[threadIdx.x] += 1; }
int main() {
    int *v = device_filled(32, 0);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    add<<<1, 32, 0, stream>>>(v);
    add<<<1, 32>>>(v); // BUG: cuda-error
    cudaStreamEndCapture(stream, &graph);
}
