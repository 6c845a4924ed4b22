#include "rank/mpi/neighbors.h"

#include "rank/mpi/comm.h"

Neighbors neighbors_of(MPI_Comm comm, bool sources) {
    Neighbors neighbors = {0};
    int topology = MPI_UNDEFINED, rank = 0, dimensions = 0, in = 0, out = 0, weighted = 0;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &dimensions);
        neighbors = (Neighbors){2 * dimensions, allocate(2 * (size_t)dimensions, sizeof(int))};
        for (int i = 0; i < dimensions; i++)
            PMPI_Cart_shift(comm, i, 1, &neighbors.ranks[2 * i], &neighbors.ranks[2 * i + 1]);
    } else if (topology == MPI_GRAPH) {
        REAL(Comm_rank)(comm, &rank);
        PMPI_Graph_neighbors_count(comm, rank, &neighbors.count);
    } else if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &in, &out, &weighted);
        neighbors.count = sources ? in : out;
    }
    return neighbors;
}
