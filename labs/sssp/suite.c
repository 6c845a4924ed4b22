/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "sssp.h"

static Edge weighted(int from, int to) {
    return (Edge){from, to, draw_integer(case_number("lightest", 1), case_number("heaviest", 99))};
}

/* Joins the first n vertices in the case's shape, and returns the number of edges. */
static int draw_edges(Edge *edges, int n) {
    int count = 0;
    if (case_says("shape", "chain") || case_says("shape", "ring"))
        for (int v = 0; v + 1 < n; v++) edges[count++] = weighted(v, v + 1);
    if (case_says("shape", "ring")) edges[count++] = weighted(n - 1, 0);
    for (int v = 0; case_says("shape", "diamonds") && v + 3 < n; v += 3)
        for (int side = 1; side <= 2; side++) {
            edges[count++] = weighted(v, v + side);
            edges[count++] = weighted(v + side, v + 3);
        }
    for (int i = 0; i < case_number("edges", 0); i++) {
        int from = draw_integer(0, n - 1), to = draw_integer(0, n - 1);
        edges[count++] = weighted(from, to);
    }
    return count;
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("shape", "random", "chain", "ring", "diamonds");
    int n = case_number("vertices", 1), source_count = case_number("sources", 1);
    *ARRAY_ADD(input, "vertex count", int, 1) = n + case_number("islands", 0);
    Edge *edges = CASE_ARRAY(Edge, 2 * n + case_number("edges", 0));
    int edge_count = draw_edges(edges, n);
    ARRAY_PUT(input, "edges", Edge, edges, edge_count);
    int *sources = ARRAY_ADD(input, "sources", int, source_count);
    for (int i = 1; i < source_count; i++) sources[i] = draw_integer(0, n - 1);
}

/* Bellman and Ford's method, straight from the list of edges. */
static void reference_paths(const Edge *edges, int edge_count, int n, int source, int64_t *distance) {
    for (int v = 0; v < n; v++) distance[v] = v == source ? 0 : UNREACHABLE;
    for (bool changed = true; changed;) {
        changed = false;
        for (const Edge *edge = edges; edge < edges + edge_count; edge++) {
            if (distance[edge->from] == UNREACHABLE) continue;
            int64_t offer = distance[edge->from] + edge->weight;
            if (distance[edge->to] != UNREACHABLE && distance[edge->to] <= offer) continue;
            distance[edge->to] = offer;
            changed = true;
        }
    }
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    int n = *ARRAY(input, "vertex count", int), source_count = ARRAY_COUNT(input, "sources", int);
    int64_t *distances = CASE_ARRAY(int64_t, source_count * n);
    for (int i = 0; i < source_count; i++)
        reference_paths(ARRAY(input, "edges", Edge), ARRAY_COUNT(input, "edges", Edge), n,
                        ARRAY(input, "sources", int)[i], distances + (size_t)i * n);
    expect_integers(answer, "distance", distances, source_count * n);
}
