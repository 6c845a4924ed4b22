// SAYS: outside your code
#include "world.h"

#include "../driver.h"
static void solve(int index) {
    if (rank == 2) MPI_Send(&index, 1, MPI_INT, 0, 0, WORLD); // BUG: unreceived-message
}
