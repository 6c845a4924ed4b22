/* Tells the meter how long each MPI call that can wait took, through MPI's profiling interface. */
#include "bench/meter.h"

#include <mpi.h>

#define METERED(name, parameters, arguments)                                                                 \
    int MPI_##name parameters {                                                                              \
        double start = MPI_Wtime();                                                                          \
        int result = PMPI_##name arguments;                                                                  \
        meter_add_mpi(MPI_Wtime() - start);                                                                  \
        return result;                                                                                       \
    }

/* Runs of parameters that many calls share, and the same as arguments. */
#define OUT const void *out, int out_count, MPI_Datatype out_type
#define IN void *in, int in_count, MPI_Datatype in_type
#define OUT_V const void *out, const int out_counts[], const int out_starts[], MPI_Datatype out_type
#define IN_V void *in, const int in_counts[], const int in_starts[], MPI_Datatype in_type
#define FOLD const void *out, void *in, int count, MPI_Datatype type, MPI_Op operation
#define PASS_OUT out, out_count, out_type
#define PASS_IN in, in_count, in_type
#define PASS_OUT_V out, out_counts, out_starts, out_type
#define PASS_IN_V in, in_counts, in_starts, in_type
#define PASS_FOLD out, in, count, type, operation

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): MPI has no one set of names */
METERED(Send, (OUT, int to, int tag, MPI_Comm comm), (PASS_OUT, to, tag, comm))
METERED(Ssend, (OUT, int to, int tag, MPI_Comm comm), (PASS_OUT, to, tag, comm))
METERED(Isend, (OUT, int to, int tag, MPI_Comm comm, MPI_Request *request),
        (PASS_OUT, to, tag, comm, request))
METERED(Recv, (IN, int from, int tag, MPI_Comm comm, MPI_Status *status), (PASS_IN, from, tag, comm, status))
METERED(Irecv, (IN, int from, int tag, MPI_Comm comm, MPI_Request *request),
        (PASS_IN, from, tag, comm, request))
METERED(Sendrecv, (OUT, int to, int out_tag, IN, int from, int in_tag, MPI_Comm comm, MPI_Status *status),
        (PASS_OUT, to, out_tag, PASS_IN, from, in_tag, comm, status))
METERED(Sendrecv_replace, (IN, int to, int out_tag, int from, int in_tag, MPI_Comm comm, MPI_Status *status),
        (PASS_IN, to, out_tag, from, in_tag, comm, status))
METERED(Probe, (int from, int tag, MPI_Comm comm, MPI_Status *status), (from, tag, comm, status))

METERED(Wait, (MPI_Request * request, MPI_Status *status), (request, status))
METERED(Waitall, (int count, MPI_Request requests[], MPI_Status statuses[]), (count, requests, statuses))
METERED(Waitany, (int count, MPI_Request requests[], int *which, MPI_Status *status),
        (count, requests, which, status))
METERED(Test, (MPI_Request * request, int *done, MPI_Status *status), (request, done, status))
METERED(Testall, (int count, MPI_Request requests[], int *done, MPI_Status statuses[]),
        (count, requests, done, statuses))

METERED(Barrier, (MPI_Comm comm), (comm))
METERED(Bcast, (IN, int root, MPI_Comm comm), (PASS_IN, root, comm))
METERED(Scatter, (OUT, IN, int root, MPI_Comm comm), (PASS_OUT, PASS_IN, root, comm))
METERED(Scatterv, (OUT_V, IN, int root, MPI_Comm comm), (PASS_OUT_V, PASS_IN, root, comm))
METERED(Gather, (OUT, IN, int root, MPI_Comm comm), (PASS_OUT, PASS_IN, root, comm))
METERED(Gatherv, (OUT, IN_V, int root, MPI_Comm comm), (PASS_OUT, PASS_IN_V, root, comm))
METERED(Allgather, (OUT, IN, MPI_Comm comm), (PASS_OUT, PASS_IN, comm))
METERED(Allgatherv, (OUT, IN_V, MPI_Comm comm), (PASS_OUT, PASS_IN_V, comm))
METERED(Alltoall, (OUT, IN, MPI_Comm comm), (PASS_OUT, PASS_IN, comm))
METERED(Alltoallv, (OUT_V, IN_V, MPI_Comm comm), (PASS_OUT_V, PASS_IN_V, comm))
METERED(Reduce, (FOLD, int root, MPI_Comm comm), (PASS_FOLD, root, comm))
METERED(Allreduce, (FOLD, MPI_Comm comm), (PASS_FOLD, comm))
METERED(Scan, (FOLD, MPI_Comm comm), (PASS_FOLD, comm))
METERED(Exscan, (FOLD, MPI_Comm comm), (PASS_FOLD, comm))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
