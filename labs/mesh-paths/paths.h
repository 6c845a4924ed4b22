/* The function that the driver calls, and paths.cu defines. */
#ifndef PATHS_H
#define PATHS_H

#include "c_linkage.h"
#include "mesh.h"

enum { UNREACHABLE = -1, NO_VERTEX = -1 };

/* Finds, on the GPU, the shortest paths from `source` along the edges of a mesh. An edge joins two corners
 * that follow each other around a face, the last and the first included. It can be walked both ways, and its
 * length is the straight distance between its ends.
 *
 * For every vertex v, sets h_distance[v] to the length of the shortest path, or to UNREACHABLE. Sets
 * h_previous[v] to the vertex before v on such a path, or to NO_VERTEX if v is the source or is not reached.
 * `source`, v and h_previous[v] count from 0. The mesh is in host memory, and has at least one vertex. */
C_LINKAGE void mesh_paths(const Mesh *mesh, int source, float *h_distance, int *h_previous);

#endif
