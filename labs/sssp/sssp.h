/* The function that the driver calls, and sssp.cu defines. */
#ifndef SSSP_H
#define SSSP_H

#include "c_linkage.h"
#include "graph.h"

enum { UNREACHABLE = -1 };

/* Sets h_distance[v], for every vertex v, to the length of the shortest path from `source`, or to
 * UNREACHABLE. The graph has at least one vertex, and is in host memory. */
C_LINKAGE void shortest_paths(const Graph *h_graph, int source, long long *h_distance);

#endif
