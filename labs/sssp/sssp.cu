/* Shortest paths by frontier relaxation. The frontier is the set of vertices whose cost has just fallen. In
 * each round they offer their neighbours a cheaper way, and those that take it are the next frontier. */
#include "sssp.h"

#include "cuda_check.h"

#include <limits.h>

enum { BLOCK = 128 };
static const long long NO_PATH_YET = LLONG_MAX;

__global__ void start(long long *cost, bool *frontier, bool *next, int n, int source) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    cost[v] = v == source ? 0 : NO_PATH_YET;
    frontier[v] = v == source;
    next[v] = false;
}

/* One round, with one thread for each vertex. It leaves `frontier` empty. */
__global__ void relax(Graph graph, long long *cost, bool *frontier, bool *next, bool *go_on) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= graph.vertex_count || !frontier[v]) return;
    frontier[v] = false;

    int begin = graph.first_edge[v];
    int end = graph.first_edge[v + 1];
    for (int edge = begin; edge < end; edge++) {
        int neighbour = graph.target[edge];
        long long offer = cost[v] + graph.weight[edge];
        if (offer < cost[neighbour]) {
            cost[neighbour] = offer;
            *go_on = true;
            next[neighbour] = true;
        }
    }
}

__global__ void finish(const long long *cost, long long *distance, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    if (cost[v] < NO_PATH_YET) distance[v] = cost[v];
}

static int *upload(const int *h_items, int count) {
    if (count == 0) return NULL;
    int *d_items;
    CUDA_CHECK(cudaMalloc(&d_items, count * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(d_items, h_items, count * sizeof(int), cudaMemcpyHostToDevice));
    return d_items;
}

void shortest_paths(const Graph *h_graph, int source, long long *h_distance) {
    int n = h_graph->vertex_count;
    int blocks = (n + BLOCK - 1) / BLOCK;
    Graph d_graph = *h_graph;
    d_graph.first_edge = upload(h_graph->first_edge, n);
    d_graph.target = upload(h_graph->target, h_graph->edge_count);
    d_graph.weight = upload(h_graph->weight, h_graph->edge_count);

    long long *d_cost, *d_distance;
    bool *d_masks, *d_go_on;
    CUDA_CHECK(cudaMalloc(&d_cost, n * sizeof(long long)));
    CUDA_CHECK(cudaMalloc(&d_distance, n * sizeof(long long)));
    CUDA_CHECK(cudaMalloc(&d_masks, 2 * (size_t)n * sizeof(bool)));
    CUDA_CHECK(cudaMalloc(&d_go_on, sizeof(bool)));
    CUDA_CHECK(cudaMemset(d_go_on, 0, sizeof(bool)));
    bool *d_frontier = d_masks, *d_next = d_masks + n;
    start<<<blocks, BLOCK>>>(d_cost, d_frontier, d_next, n, source);
    CUDA_CHECK(cudaGetLastError());

    bool go_on = true;
    while (go_on) {
        relax<<<blocks, BLOCK>>>(d_graph, d_cost, d_frontier, d_next, d_go_on);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpy(&go_on, d_go_on, sizeof(bool), cudaMemcpyDeviceToHost));

        d_frontier = d_next;
        d_next = d_frontier;
    }

    finish<<<blocks, BLOCK>>>(d_cost, d_distance, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(h_distance, d_distance, n * sizeof(long long), cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_go_on));
    CUDA_CHECK(cudaFree(d_masks));
    CUDA_CHECK(cudaFree(d_distance));
    CUDA_CHECK(cudaFree(d_cost));
    CUDA_CHECK(cudaFree(d_graph.weight));
    CUDA_CHECK(cudaFree(d_graph.target));
    CUDA_CHECK(cudaFree(d_graph.first_edge));
}
