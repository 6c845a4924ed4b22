// The double starts at byte 8.
// SAYS: a gap before
#include "../case.h"
#include <mpi.h>
typedef struct { int id; double mass; } Body;
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    Body body = {rank, size};
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int)}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(&body, 1, type, 0, MPI_COMM_WORLD); // BUG: type-mismatch
    MPI_Finalize();
    return 0;
}
