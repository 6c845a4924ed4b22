// Columns are scattered with a vector type whose extent is nearly the whole matrix.
// SAYS: its extent
#include "../case.h"
#include <mpi.h>
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    double m[3][3] = {{0, 1, 2}, {0, 1, 2}, {0, 1, 2}}, mine[3];
    MPI_Datatype column;
    MPI_Type_vector(3, 1, 3, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Scatter(m, 1, column, mine, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD); // BUG: out-of-bounds
    int good = mine[2] == rank, right;
    MPI_Reduce(&good, &right, 1, MPI_INT, MPI_MIN, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
