/* Making and editing graphs. A handle's memory is never freed, so that a destroyed one stays invalid. */
#include "rank/sim/runtime/graph.h"

#include "rank/sim/runtime/transfers.h"

#include <stdlib.h>
#include <string.h>

static Map live_graphs, live_nodes; /* the live handles */

cudaError_t check_graph(cudaGraph_t graph) {
    return map_get(&live_graphs, (uintptr_t)graph).number
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "the graph was never created, or has been destroyed");
}

cudaError_t check_node(cudaGraphNode_t node, cudaGraph_t graph) {
    return map_get(&live_nodes, (uintptr_t)node).number && (!graph || node->graph == graph)
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "it is given a node that is not one of this graph's");
}

bool nodes_hold(const GraphNodes *list, cudaGraphNode_t node) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == node) return true;
    return false;
}

cudaGraph_t graph_create(void) {
    cudaGraph_t graph = allocate(1, sizeof *graph);
    map_slot(&live_graphs, (uintptr_t)graph)->number = true;
    return graph;
}

cudaGraphNode_t graph_add(cudaGraph_t graph, const GpuTask *task, const cudaGraphNode_t *dependencies,
                          size_t count) {
    cudaGraphNode_t node = allocate(1, sizeof *node);
    *node = (struct CUgraphNode_st){.graph = graph,
                                    .index = graph->nodes.count,
                                    .task = task ? memcpy(allocate(task->size, 1), task, task->size) : NULL};
    for (size_t i = 0; i < count; i++) LIST_ADD(node->dependencies, dependencies[i]);
    map_slot(&live_nodes, (uintptr_t)node)->number = true;
    LIST_ADD(graph->nodes, node);
    return node;
}

cudaGraph_t graph_clone(cudaGraph_t original) {
    cudaGraph_t clone = graph_create();
    for (size_t i = 0; i < original->nodes.count; i++) {
        cudaGraphNode_t from = original->nodes.items[i],
                        node =
                            graph_add(clone, from->task, from->dependencies.items, from->dependencies.count);
        node->child = from->child ? graph_clone(from->child) : NULL;
    }
    for (size_t i = 0; i < clone->nodes.count; i++) {
        GraphNodes *dependencies = &clone->nodes.items[i]->dependencies;
        for (size_t j = 0; j < dependencies->count; j++)
            dependencies->items[j] = clone->nodes.items[dependencies->items[j]->index];
    }
    return clone;
}

void graph_destroy(cudaGraph_t graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cudaGraphNode_t node = graph->nodes.items[i];
        if (node->child) graph_destroy(node->child);
        map_slot(&live_nodes, (uintptr_t)node)->number = false;
        free(node->task);
        free(node->dependencies.items);
    }
    free(graph->nodes.items);
    map_slot(&live_graphs, (uintptr_t)graph)->number = false;
}

cudaError_t cudaGraphCreate(cudaGraph_t *pGraph, unsigned flags) {
    ENTER;
    REQUIRE_POINTER(pGraph);
    if (flags) return refuse(cudaErrorInvalidValue, "its flags must be 0");
    *pGraph = graph_create();
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *pGraphClone, cudaGraph_t originalGraph) {
    ENTER;
    REQUIRE_POINTER(pGraphClone);
    TRY(check_graph(originalGraph));
    *pGraphClone = graph_clone(originalGraph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    ENTER;
    TRY(check_graph(graph));
    graph_destroy(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t *pDependencies, size_t numDependencies) {
    ENTER;
    REQUIRE_POINTER(pGraphNode && (pDependencies || !numDependencies));
    TRY(check_graph(graph));
    for (size_t i = 0; i < numDependencies; i++) TRY(check_node(pDependencies[i], graph));
    *pGraphNode = graph_add(graph, NULL, pDependencies, numDependencies);
    return cudaSuccess;
}

#define NEW_NODE                                                                                             \
    cudaGraphNode_t *pGraphNode, cudaGraph_t graph, const cudaGraphNode_t *pDependencies,                    \
        size_t numDependencies
#define ADD_NODE() TRY(cudaGraphAddEmptyNode(pGraphNode, graph, pDependencies, numDependencies))

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *pNodeParams) {
    ENTER;
    GpuTask *task = NULL;
    TRY(check_node(node, NULL));
    TRY(make_kernel_task(pNodeParams, &task));
    free(node->task);
    node->task = task;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *pNodeParams) {
    ENTER;
    REQUIRE_POINTER(pNodeParams);
    TRY(check_node(node, NULL));
    if (!node->task || !read_kernel_task(node->task, pNodeParams))
        return refuse(cudaErrorInvalidValue, "the node is not a kernel's");
    return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(NEW_NODE, const struct cudaKernelNodeParams *pNodeParams) {
    ENTER;
    ADD_NODE();
    return cudaGraphKernelNodeSetParams(*pGraphNode, pNodeParams);
}

cudaError_t cudaGraphAddMemcpyNode(NEW_NODE, const struct cudaMemcpy3DParms *pCopyParams) {
    ENTER;
    Transfer transfer = {.asynchronous = true};
    TRY(describe_3d_copy(pCopyParams, &transfer));
    ADD_NODE();
    return make_transfer_task(transfer, &(*pGraphNode)->task);
}

cudaError_t cudaGraphAddMemcpyNode1D(NEW_NODE, void *dst, const void *src, size_t count,
                                     enum cudaMemcpyKind kind) {
    ENTER;
    ADD_NODE();
    return make_transfer_task(
        (Transfer){
            .to.pointer = dst, .from.pointer = src, .width = count, .kind = kind, .asynchronous = true},
        &(*pGraphNode)->task);
}

cudaError_t cudaGraphAddMemsetNode(NEW_NODE, const struct cudaMemsetParams *pMemsetParams) {
    ENTER;
    const struct cudaMemsetParams *fill = pMemsetParams;
    REQUIRE_POINTER(fill);
    if (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4)
        return refuse(cudaErrorInvalidValue, "an element has 1, 2 or 4 bytes");
    ADD_NODE();
    return make_transfer_task((Transfer){.to = {fill->dst, fill->pitch, 0},
                                         .width = fill->width * fill->elementSize,
                                         .more_rows = fill->height - 1,
                                         .kind = cudaMemcpyHostToDevice,
                                         .fills = true,
                                         .asynchronous = true,
                                         .value = (int)fill->value,
                                         .value_bytes = fill->elementSize},
                              &(*pGraphNode)->task);
}

cudaError_t cudaGraphAddHostNode(NEW_NODE, const struct cudaHostNodeParams *pNodeParams) {
    ENTER;
    REQUIRE_POINTER(pNodeParams && pNodeParams->fn);
    ADD_NODE();
    (*pGraphNode)->task = make_host_task(pNodeParams->fn, pNodeParams->userData);
    return cudaSuccess;
}

cudaError_t cudaGraphAddChildGraphNode(NEW_NODE, cudaGraph_t childGraph) {
    ENTER;
    TRY(check_graph(childGraph));
    cudaGraph_t child = graph_clone(childGraph);
    ADD_NODE();
    (*pGraphNode)->child = child;
    return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to,
#if CUDART_VERSION >= 13000
                                     __attribute__((unused)) const cudaGraphEdgeData *edgeData,
#endif
                                     size_t numDependencies) {
    ENTER;
    TRY(check_graph(graph));
    REQUIRE_POINTER((from && to) || !numDependencies);
    for (size_t i = 0; i < numDependencies; i++) {
        TRY(check_node(from[i], graph));
        TRY(check_node(to[i], graph));
        LIST_ADD(to[i]->dependencies, from[i]);
    }
    return cudaSuccess;
}

static cudaError_t list_nodes(cudaGraph_t graph, bool roots_only, cudaGraphNode_t *found, size_t *count) {
    REQUIRE_POINTER(count);
    TRY(check_graph(graph));
    size_t room = found ? *count : SIZE_MAX;
    *count = 0;
    for (size_t i = 0; i < graph->nodes.count && *count < room; i++) {
        if (roots_only && graph->nodes.items[i]->dependencies.count) continue;
        if (found) found[*count] = graph->nodes.items[i];
        ++*count;
    }
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
    ENTER;
    return list_nodes(graph, false, nodes, numNodes);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *pRootNodes, size_t *pNumRootNodes) {
    ENTER;
    return list_nodes(graph, true, pRootNodes, pNumRootNodes);
}

enum cudaGraphNodeType node_type(cudaGraphNode_t node) {
    return node->task ? node->task->type : node->child ? cudaGraphNodeTypeGraph : cudaGraphNodeTypeEmpty;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *pType) {
    ENTER;
    REQUIRE_POINTER(pType);
    TRY(check_node(node, NULL));
    *pType = node_type(node);
    return cudaSuccess;
}
