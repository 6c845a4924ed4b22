// The default stream is then one that can be captured.
// RUN: -O3 -arch=sm_60 -std=c++17 --default-stream per-thread -Xcompiler -Wall,-fopenmp -lcudart -lm
#include "../case.h"
__global__ void add(int *v) { *v += 1; }
int main() {
    int *v = device_filled(1, 0);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
    add<<<1, 1>>>(v);
    cudaStreamEndCapture(0, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, 0), cudaGraphLaunch(ready, 0);
    return answer(device_value(v) == 2);
}
