/* Running a graph. Its branches go to streams of their own, so that a missing dependency shows as a race
 * between them. */
#include "rank/sim/runtime/graph.h"

#include <stdlib.h>

enum { MOST_BRANCHES = 16 };

struct CUgraphExec_st {
    cudaGraph_t graph; /* a copy of its own; NULL once it is destroyed */
    Clock latest;      /* the end of its latest launch */
};

static Map executables;

static cudaError_t check_executable(cudaGraphExec_t executable) {
    return map_get(&executables, (uintptr_t)executable).number && executable->graph
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "the graph was never instantiated, or has been destroyed");
}

/* Each node after those that it depends on. The list is short if there is a cycle. */
static GraphNodes in_order(cudaGraph_t graph) {
    GraphNodes order = {0};
    bool *placed = allocate(graph->nodes.count, sizeof *placed);
    for (size_t before = SIZE_MAX; order.count != before && order.count < graph->nodes.count;) {
        before = order.count;
        for (size_t i = 0; i < graph->nodes.count; i++) {
            const GraphNodes *dependencies = &graph->nodes.items[i]->dependencies;
            bool is_ready = !placed[i];
            for (size_t j = 0; j < dependencies->count; j++)
                is_ready &= placed[dependencies->items[j]->index];
            if (is_ready) LIST_ADD(order, graph->nodes.items[i]);
            placed[i] |= is_ready;
        }
    }
    free(placed);
    return order;
}

typedef struct {
    Stream *stream;
    cudaGraphNode_t last;
} Branch;

static Branch *branch_for(cudaGraphNode_t node, Branch branches[static MOST_BRANCHES], const Stream *origin,
                          const Clock *start) {
    Branch *branch = branches;
    while (branch < branches + MOST_BRANCHES - 1 && branch->last &&
           !nodes_hold(&node->dependencies, branch->last))
        branch++;
    if (!branch->stream) {
        branch->stream = stream_create(branch, origin->device, false);
        stream_wait(branch->stream, start);
    }
    branch->last = node;
    return branch;
}

static void enqueue_graph(cudaGraph_t graph, Stream *stream) {
    GraphNodes order = in_order(graph);
    Clock start = *stream_clock(stream), *ends = allocate(order.count, sizeof *ends);
    Branch branches[MOST_BRANCHES] = {{stream, NULL}};
    for (size_t i = 0; i < order.count; i++) {
        cudaGraphNode_t node = order.items[i];
        Stream *own = branch_for(node, branches, stream, &start)->stream;
        for (size_t j = 0; j < node->dependencies.count; j++)
            stream_wait(own, &ends[node->dependencies.items[j]->index]);
        if (node->task && !node->is_disabled) node->task->enqueue(node->task, own);
        if (node->child) enqueue_graph(node->child, own);
        ends[node->index] = own->clock;
    }
    for (Branch *branch = branches + 1; branch < branches + MOST_BRANCHES && branch->stream; branch++) {
        scheduler_enqueue_wait(stream, &branch->stream->clock);
        stream_retire(branch);
    }
    free(ends);
    free(order.items);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph, unsigned long long flags) {
    ENTER;
    (void)flags;
    REQUIRE_POINTER(pGraphExec);
    TRY(check_graph(graph));
    GraphNodes order = in_order(graph);
    free(order.items);
    if (order.count < graph->nodes.count)
        return refuse(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
    /* A node takes about as long to prepare as to launch, so a graph pays only if it is used again. */
    model_spend(from_microseconds(card_figures()->launch_us) * (double)order.count);
    *pGraphExec = allocate(1, sizeof **pGraphExec);
    (*pGraphExec)->graph = graph_clone(graph);
    map_slot(&executables, (uintptr_t)*pGraphExec)->number = true;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
    ENTER;
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

/* One launch of a graph comes after the one before it, in whatever stream. */
cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    ENTER;
    Stream *found = NULL;
    TRY(check_executable(graphExec));
    TRY(find_stream(stream, &found));
    if (found->capture) {
        capture_child(found, graph_clone(graphExec->graph));
        return cudaSuccess;
    }
    model_spend(from_microseconds(card_figures()->launch_us)); /* once, which is what graphs are for */
    stream_wait(found, &graphExec->latest);
    forget_uploads(); /* the streams of its branches only seem to be non-blocking */
    enqueue_graph(graphExec->graph, found);
    graphExec->latest = found->clock;
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
    ENTER;
    (void)stream;
    return check_executable(graphExec);
}

/* The instantiated graph's own copy of a node; NULL after refusing the call. */
static cudaGraphNode_t copy_of(cudaGraphExec_t executable, cudaGraphNode_t node) {
    if (check_executable(executable) || check_node(node, NULL)) return NULL;
    if (node->index < executable->graph->nodes.count) return executable->graph->nodes.items[node->index];
    refuse(cudaErrorInvalidValue, "the node is newer than the instantiated graph");
    return NULL;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *pNodeParams) {
    ENTER;
    cudaGraphNode_t copy = copy_of(hGraphExec, node);
    return copy ? cudaGraphKernelNodeSetParams(copy, pNodeParams) : cudaErrorInvalidValue;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode, unsigned isEnabled) {
    ENTER;
    cudaGraphNode_t copy = copy_of(hGraphExec, hNode);
    if (copy) copy->is_disabled = !isEnabled;
    return copy ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode, unsigned *isEnabled) {
    ENTER;
    REQUIRE_POINTER(isEnabled);
    cudaGraphNode_t copy = copy_of(hGraphExec, hNode);
    if (copy) *isEnabled = !copy->is_disabled;
    return copy ? cudaSuccess : cudaErrorInvalidValue;
}

static bool have_one_shape(cudaGraph_t a, cudaGraph_t b) {
    bool same = a->nodes.count == b->nodes.count;
    for (size_t i = 0; same && i < a->nodes.count; i++) {
        cudaGraphNode_t x = a->nodes.items[i], y = b->nodes.items[i];
        same = node_type(x) == node_type(y) && x->dependencies.count == y->dependencies.count;
        for (size_t j = 0; same && j < x->dependencies.count; j++)
            same = x->dependencies.items[j]->index == y->dependencies.items[j]->index;
    }
    return same;
}

/* A program tries this, and instantiates the graph afresh if it fails. So that is no finding. */
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo *resultInfo) {
    ENTER;
    REQUIRE_POINTER(resultInfo);
    TRY(check_executable(hGraphExec));
    TRY(check_graph(hGraph));
    bool fits = have_one_shape(hGraphExec->graph, hGraph);
    *resultInfo = (cudaGraphExecUpdateResultInfo){.result = fits ? cudaGraphExecUpdateSuccess
                                                                 : cudaGraphExecUpdateErrorTopologyChanged};
    if (!fits) return set_error(cudaErrorGraphExecUpdateFailure);
    graph_destroy(hGraphExec->graph);
    hGraphExec->graph = graph_clone(hGraph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
    ENTER;
    TRY(check_executable(graphExec));
    graph_destroy(graphExec->graph);
    graphExec->graph = NULL;
    return cudaSuccess;
}
