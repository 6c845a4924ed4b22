/* Times four patterns of communication by MPI_Wtime. The same file runs on the simulator and under SMPI. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAPS = 10, MOST_DOUBLES = 1 << 19 };
typedef enum { PING_PONG, RING, BROADCAST, ALL_REDUCE, PATTERNS } Exchange;

static void exchange(Exchange pattern, double *out, double *in, int count) {
    int rank = 0, ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (pattern == PING_PONG && rank == 0) MPI_Send(out, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    if (pattern == PING_PONG && rank < 2)
        MPI_Recv(in, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (pattern == PING_PONG && rank == 1) MPI_Send(out, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    if (pattern == RING)
        MPI_Sendrecv(out, count, MPI_DOUBLE, (rank + 1) % ranks, 0, in, count, MPI_DOUBLE,
                     (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (pattern == BROADCAST) MPI_Bcast(out, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (pattern == ALL_REDUCE) MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* The least, over some laps, of the slowest rank's time. */
static double microseconds(Exchange pattern, double *out, double *in, int count) {
    double least = 0;
    for (int lap = 0; lap < LAPS; lap++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        exchange(pattern, out, in, count);
        double own = MPI_Wtime() - start, slowest = 0;
        MPI_Allreduce(&own, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (lap == 0 || slowest < least) least = slowest;
    }
    return 1e6 * least;
}

int main(int argc, char **argv) {
    static const char *const names[PATTERNS] = {"ping-pong", "ring", "broadcast", "all-reduce"};
    static const int counts[] = {1, 1 << 11, MOST_DOUBLES};
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double *out = calloc(MOST_DOUBLES, sizeof *out), *in = calloc(MOST_DOUBLES, sizeof *in);
    for (int pattern = 0; pattern < PATTERNS; pattern++)
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
            double time = microseconds((Exchange)pattern, out, in, counts[i]);
            if (rank == 0) printf("%s %zu %.2f\n", names[pattern], (size_t)counts[i] * sizeof *out, time);
        }
    free(out);
    free(in);
    MPI_Finalize();
    return 0;
}
