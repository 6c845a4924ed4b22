/* For test_matching.c: plays scripts of sends and receives. A script is its length, and then for each
 * operation whether it sends, its rank, its peer, its tag and its communicator, with -1 for a wildcard. A
 * message holds its send's place in the script. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SCRIPT = 64, UNMATCHED = -1, ANY = -1 };

typedef struct {
    int sends, rank, peer, tag;
    MPI_Comm comm;
} Operation;

static MPI_Comm comms[2];
static int rank;

static int read_number(FILE *file) {
    char word[16];
    return fscanf(file, "%15s", word) == 1 ? (int)strtol(word, NULL, 10) : 0;
}

static Operation read_operation(FILE *file) {
    int field[5];
    for (int i = 0; i < 5; i++) field[i] = read_number(file);
    return (Operation){field[0], field[1], field[2] == ANY ? MPI_ANY_SOURCE : field[2],
                       field[3] == ANY ? MPI_ANY_TAG : field[3], comms[field[4]]};
}

static void play_blocking(const Operation *script, int length) {
    for (int i = 0; i < length; i++) {
        const Operation *one = &script[i];
        int value = i;
        if (one->rank != rank) continue;
        if (one->sends)
            MPI_Send(&value, 1, MPI_INT, one->peer, one->tag, one->comm);
        else
            MPI_Recv(&value, 1, MPI_INT, one->peer, one->tag, one->comm, MPI_STATUS_IGNORE);
    }
}

/* A barrier after each operation makes the script's order the true one. Prints what each receive got. */
static void play_nonblocking(const Operation *script, int length) {
    static int values[LONGEST_SCRIPT];
    MPI_Request requests[LONGEST_SCRIPT];
    int all[LONGEST_SCRIPT];
    for (int i = 0; i < length; i++) {
        const Operation *one = &script[i];
        values[i] = one->sends ? i : UNMATCHED;
        requests[i] = MPI_REQUEST_NULL;
        if (one->rank == rank && one->sends)
            MPI_Isend(&values[i], 1, MPI_INT, one->peer, one->tag, one->comm, &requests[i]);
        else if (one->rank == rank)
            MPI_Irecv(&values[i], 1, MPI_INT, one->peer, one->tag, one->comm, &requests[i]);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    for (int i = 0; i < length; i++) {
        if (script[i].rank != rank) continue;
        MPI_Cancel(&requests[i]); /* which does nothing to one that is matched */
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(values, all, length, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    for (int i = 0; i < length && rank == 0; i++)
        if (!script[i].sends) printf("%d ", all[i]);
    if (rank == 0) putchar('\n');
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    comms[0] = MPI_COMM_WORLD;
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    FILE *file = fopen(argv[2], "r");
    if (!file) return EXIT_FAILURE;
    for (int length; (length = read_number(file)) > 0 && length <= LONGEST_SCRIPT;) {
        Operation script[LONGEST_SCRIPT];
        for (int i = 0; i < length; i++) script[i] = read_operation(file);
        (strcmp(argv[1], "blocking") == 0 ? play_blocking : play_nonblocking)(script, length);
    }
    fclose(file);
    MPI_Comm_free(&comms[1]);
    return MPI_Finalize();
}
