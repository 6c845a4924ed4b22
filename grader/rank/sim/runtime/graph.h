/* A graph is tasks and the order among them. A capture makes one from streams, and graph.c from a program's
 * own nodes. */
#ifndef CLINIC_RANK_SIM_RUNTIME_GRAPH_H
#define CLINIC_RANK_SIM_RUNTIME_GRAPH_H

#include "rank/sim/runtime/runtime.h"

typedef LIST(cudaGraphNode_t) GraphNodes;

struct CUgraphNode_st {
    cudaGraph_t graph;
    size_t index;
    GpuTask *task;     /* NULL for a node that only orders others */
    cudaGraph_t child; /* or else a whole graph */
    GraphNodes dependencies;
    bool is_disabled; /* in an instantiated graph */
};

struct CUgraph_st {
    GraphNodes nodes;
};

cudaGraph_t graph_create(void);
/* The node takes a copy of the task. */
cudaGraphNode_t graph_add(cudaGraph_t graph, const GpuTask *task, const cudaGraphNode_t *dependencies,
                          size_t count);
void graph_destroy(cudaGraph_t graph);
cudaGraph_t graph_clone(cudaGraph_t original);
cudaError_t check_graph(cudaGraph_t graph);
cudaError_t check_node(cudaGraphNode_t node, cudaGraph_t graph); /* of any graph, if that is NULL */
enum cudaGraphNodeType node_type(cudaGraphNode_t node);
bool nodes_hold(const GraphNodes *list, cudaGraphNode_t node);

/* capture.c: adds a whole graph to a stream's capture. */
void capture_child(Stream *stream, cudaGraph_t child);

#endif
