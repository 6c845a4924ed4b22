#include "world.h"

#include "../driver.h"
static void solve(int index) {
    if (rank == 1) MPI_Barrier(WORLD); // BUG: collective-mismatch
}
