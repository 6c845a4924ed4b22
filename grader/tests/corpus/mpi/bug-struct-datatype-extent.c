// The extent is the sum of the members, which leaves the padding out.
// SAYS: extent is 25 bytes
#include "../case.h"
#include <mpi.h>
#include <stddef.h>
typedef struct { double mass; float place[3]; int id; char tag; } Body;
int main(int argc, char **argv) {
    int rank, size, right = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int lengths[] = {1, 3, 1, 1};
    MPI_Aint offsets[] = {offsetof(Body, mass), offsetof(Body, place), offsetof(Body, id), offsetof(Body, tag)};
    MPI_Datatype types[] = {MPI_DOUBLE, MPI_FLOAT, MPI_INT, MPI_CHAR}, packed, type;
    MPI_Type_create_struct(4, lengths, offsets, types, &packed);
    MPI_Type_create_resized(packed, 0, 25, &type);
    MPI_Type_commit(&type);
    Body *bodies = calloc(4, sizeof(Body));
    bodies[3].id = rank + 1;
    MPI_Bcast(bodies + 1, 3, type, 2, MPI_COMM_WORLD); // BUG: type-mismatch
    right = bodies[3].id == 3;
    free(bodies);
    MPI_Finalize();
    return rank == 0 ? answer(right) : 0;
}
