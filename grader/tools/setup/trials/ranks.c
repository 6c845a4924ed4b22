/* Each process prints how many it can reach. Under a launcher that does not go with the library, that is 1.
 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int one = 1, reached = 0;
    MPI_Init(NULL, NULL);
    MPI_Allreduce(&one, &reached, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("reached %d\n", reached);
    return MPI_Finalize();
}
