// A capture that forks and joins, with copies and a host function; then a graph built node by node, and updated.
#include "../case.h"
__global__ void add(int *v, int amount) { v[threadIdx.x] += amount; }
static void CUDART_CB note(void *pair) { ((int *)pair)[1] += ((int *)pair)[0]; }
int main() {
    int *v = device_filled(64, 0), *seen, amount = 5;
    cudaMallocHost(&seen, 2 * sizeof(int));
    seen[1] = 0;
    cudaStream_t main, side;
    cudaEvent_t forked, joined;
    cudaStreamCreate(&main), cudaStreamCreate(&side), cudaEventCreate(&forked), cudaEventCreate(&joined);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(main, cudaStreamCaptureModeGlobal);
    cudaEventRecord(forked, main);
    cudaStreamWaitEvent(side, forked);
    add<<<1, 32, 0, main>>>(v, 1);
    add<<<1, 32, 0, side>>>(v + 32, 2);
    cudaEventRecord(joined, side);
    cudaStreamWaitEvent(main, joined);
    add<<<1, 64, 0, main>>>(v, 10);
    cudaMemcpyAsync(seen, v + 63, sizeof(int), cudaMemcpyDeviceToHost, main);
    cudaLaunchHostFunc(main, note, seen);
    cudaStreamEndCapture(main, &graph);
    size_t nodes = 0;
    cudaGraphGetNodes(graph, NULL, &nodes);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphDestroy(graph);
    for (int i = 0; i < 3; i++) cudaGraphLaunch(ready, side);
    cudaStreamSynchronize(side);
    int right = nodes == 5 && seen[1] == 12 + 24 + 36;

    cudaGraphNode_t fill, kernel;
    cudaMemsetParams ones = {v, 0, 1000, sizeof(int), 64, 1};
    void *arguments[] = {&v, &amount};
    cudaKernelNodeParams launch = {(void *)add, 1, 64, 0, arguments, NULL};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &ones);
    cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, 0);
    right &= device_value(v + 63) == 1005;
    amount = 7;
    cudaGraphExecKernelNodeSetParams(ready, kernel, &launch);
    cudaGraphLaunch(ready, 0);
    return answer(right && device_value(v) == 1007);
}
