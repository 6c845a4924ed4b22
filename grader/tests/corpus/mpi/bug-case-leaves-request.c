// SAYS: answer right
#include "world.h"

#include "../driver.h"
static void solve(int index) {
    static int stale = -1;
    int got = -1;
    MPI_Request request;
    if (index == 0) MPI_Irecv(&stale, 1, MPI_INT, left, 0, WORLD, &request); // BUG: leak
    if (index == 0) return;
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &got, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(got == left);
}
