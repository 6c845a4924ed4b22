// The second node does not say that it comes after the first.
#include "../case.h"
__global__ void add(int *v) { v[threadIdx.x] += 1; } // BUG: race
int main() {
    int *v = device_filled(32, 0);
    void *arguments[] = {&v};
    cudaKernelNodeParams launch = {(void *)add, 1, 32, 0, arguments, NULL};
    cudaGraph_t graph;
    cudaGraphNode_t first, second;
    cudaGraphExec_t ready;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&first, graph, NULL, 0, &launch);
    cudaGraphAddKernelNode(&second, graph, NULL, 0, &launch);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, 0);
    return answer(device_value(v) == 2);
}
