// SAYS: answer right
#include "world.h"

#include "../driver.h"
static void solve(int index) {
    static int values[] = {10, 20};
    MPI_Request request;
    MPI_Isend(&values[index], 1, MPI_INT, right, 0, WORLD, &request); // BUG: unreceived-message
    MPI_Request_free(&request);
    if (index == 1) MPI_Recv(&index, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(index != 10);
}
