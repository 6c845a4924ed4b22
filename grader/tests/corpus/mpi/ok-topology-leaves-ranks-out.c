/* A grid or a graph may have fewer places than there are ranks. The rest get MPI_COMM_NULL. */
#include "world.h"

static void use(MPI_Comm topology, int places) {
    EXPECT((topology == MPI_COMM_NULL) == (rank >= places));
    if (topology == MPI_COMM_NULL) return;
    MPI_Comm copy;
    MPI_Group group;
    int members = 0, total = 0;
    MPI_Comm_dup(topology, &copy);
    MPI_Comm_group(copy, &group);
    MPI_Group_size(group, &members);
    MPI_Barrier(topology);
    MPI_Allreduce(&(int){1}, &total, 1, MPI_INT, MPI_SUM, copy);
    EXPECT(members == places && total == places);
    MPI_Group_free(&group);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&topology);
}

int main(void) {
    MPI_Comm topology;
    start();
    MPI_Cart_create(WORLD, 2, (int[]){2, 1}, (int[]){0, 0}, 0, &topology);
    use(topology, 2);
    MPI_Cart_create(WORLD, 1, (int[]){1}, (int[]){1}, 1, &topology);
    use(topology, 1);
    MPI_Graph_create(WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &topology);
    use(topology, 2);
    return finish();
}
