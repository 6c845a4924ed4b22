// Making a graph afresh for each launch costs far more than launching one that is kept.
#include "../case.h"
#include <omp.h>
__global__ void idle() {}
static cudaGraphExec_t make_graph(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < 100; i++) idle<<<1, 1, 0, stream>>>();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    return ready;
}
static double time_launches(cudaStream_t stream, cudaGraphExec_t kept) {
    double start = omp_get_wtime();
    for (int i = 0; i < 10; i++) {
        cudaGraphLaunch(kept ? kept : make_graph(stream), stream);
        cudaStreamSynchronize(stream);
    }
    return omp_get_wtime() - start;
}
int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraphExec_t kept = make_graph(stream);
    time_launches(stream, kept);
    return answer(time_launches(stream, NULL) > 2 * time_launches(stream, kept));
}
