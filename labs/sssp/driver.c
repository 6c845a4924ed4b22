/* The given half of the lab: every rank has the graph, and calls shortest_paths for its share of the sources.
 */
#include "driver.h"

#include "shares.h"
#include "sssp.h"

enum { MOST_SOURCES = 63, NOT_SET = -2 };

/* The answer has one row of distances for each source. */
static void solve(const Arrays *input, Arrays *answer) {
    int n = *ARRAY(input, "vertex count", int), source_count = ARRAY_COUNT(input, "sources", int);
    Graph graph = graph_from_edges(n, ARRAY(input, "edges", Edge), ARRAY_COUNT(input, "edges", Edge));
    Slice mine = driver_slice(source_count, driver_rank());
    long long *rows = CASE_ARRAY(long long, (size_t)mine.count *n);
    for (int i = 0; i < mine.count * n; i++) rows[i] = NOT_SET;
    for (int i = 0; i < mine.count; i++)
        shortest_paths(&graph, ARRAY(input, "sources", int)[mine.first + i], rows + (size_t)i * n);
    share_gather(rows, ARRAY_ADD(answer, "distance", long long, source_count *n), source_count, n,
                 MPI_LONG_LONG);
    graph_free(&graph);
}

static void read_graph(const char *path, Arrays *input, char error[LINES_ERROR]) {
    Graph graph;
    if (!graph_read(path, &graph, error)) return;
    *ARRAY_ADD(input, "vertex count", int, 1) = graph.vertex_count;
    Edge *edges = ARRAY_ADD(input, "edges", Edge, graph.edge_count);
    for (int v = graph.vertex_count - 1, e = graph.edge_count - 1; v >= 0; v--)
        for (; e >= graph.first_edge[v]; e--) edges[e] = (Edge){v, graph.target[e], graph.weight[e]};
    graph_free(&graph);
}

/* Vertices are printed as the file numbers them, from 1. */
static void print_summary(int source, const long long *distance, int n) {
    int reached = 0, farthest = source;
    long double sum = 0; /* exact to 2^64, and cannot overflow */
    for (int v = 0; v < n; v++) {
        if (distance[v] == UNREACHABLE) continue;
        reached++;
        sum += (long double)distance[v];
        if (distance[v] > distance[farthest]) farthest = v;
    }
    printf("From vertex %d: %d reached, farthest %d at %lld, distances sum to %.0Lf\n", source + 1, reached,
           farthest + 1, distance[farthest], sum);
}

static void run(int count, char **arguments) {
    Arrays input = driver_read(arguments[0], read_graph);
    int n = *ARRAY(&input, "vertex count", int), source_count = count > 1 ? count - 1 : 1;
    int *sources = ARRAY_ADD(&input, "sources", int, source_count);
    for (int i = 1; i < count; i++) sources[i - 1] = driver_number("SOURCE", arguments[i], 1, n) - 1;
    Arrays answer = driver_solve(&input);
    for (int i = 0; i < source_count && driver_rank() == 0; i++)
        print_summary(sources[i], ARRAY(&answer, "distance", long long) + (size_t)i * n, n);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"sssp FILE.gr [SOURCE...]", 1, 1 + MOST_SOURCES, run, solve});
}
