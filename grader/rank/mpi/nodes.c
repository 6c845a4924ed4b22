/* Simulated nodes. All ranks run on this machine, but each of the usual ways to learn a rank's node answers
 * from the setting "nodes". The linker routes the program's calls through here. */
#include "rank/host/probe.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NUMBER_TEXT = 12 };

__typeof__(MPI_Comm_split_type) __wrap_MPI_Comm_split_type, __real_MPI_Comm_split_type;
__typeof__(MPI_Get_processor_name) __wrap_MPI_Get_processor_name, __real_MPI_Get_processor_name;
__typeof__(gethostname) __wrap_gethostname, __real_gethostname;

static int placed_ranks(void) { return probe_settings()->conditions.placed_ranks; }
static int node_of(int rank) { return probe_settings()->conditions.nodes[rank]; }
static int write_name(char *name, size_t size) {
    return snprintf(name, size, "node%d", node_of(probe_rank()));
}

/* The ordinary call comes first, so that its checks still apply. */
int __wrap_MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made) {
    int error = __real_MPI_Comm_split_type(comm, type, key, info, made);
    if (error || placed_ranks() == 0 || *made == MPI_COMM_NULL) return error;
    MPI_Comm machine = *made;
    error = MPI_Comm_split(machine, node_of(probe_rank()), key, made);
    MPI_Comm_free(&machine);
    return error;
}

int __wrap_MPI_Get_processor_name(char *name, int *length) {
    int error = __real_MPI_Get_processor_name(name, length);
    if (!error && placed_ranks() > 0) *length = write_name(name, MPI_MAX_PROCESSOR_NAME);
    return error;
}

int __wrap_gethostname(char *name, size_t size) {
    if (placed_ranks() == 0) return __real_gethostname(name, size);
    return (size_t)write_name(name, size) < size ? 0 : -1;
}

static void set_rank_count(const char *variable, int ranks) {
    int here = 0;
    for (int rank = 0; rank < ranks; rank++) here += node_of(rank) == node_of(probe_rank());
    char text[NUMBER_TEXT];
    snprintf(text, sizeof text, "%d", here);
    setenv(variable, text, 1);
}

/* mpiexec's own variables. They change only now, when MPI_Init has had the true ones. */
static void begin_case(void) {
    if (placed_ranks() == 0) return;
    set_rank_count("MPI_LOCALRANKID", probe_rank());
    set_rank_count("MPI_LOCALNRANKS", placed_ranks());
}

/* Programs that were written for another MPI choose their GPU by its variables, before MPI_Init. A lab's
 * driver is for MPICH. */
static void imitate_other_launchers(void) {
    static const char *const ranks[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK",
                                        "MV2_COMM_WORLD_LOCAL_RANK"};
    static const char *const sizes[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE",
                                        "MV2_COMM_WORLD_LOCAL_SIZE"};
    const char *rank = getenv("PMI_RANK"), *size = getenv("PMI_SIZE");
    for (size_t i = 0; i < COUNT_OF(ranks) && rank && size && probe_settings()->student_folders.count; i++) {
        setenv(ranks[i], rank, 1);
        setenv(sizes[i], size, 1);
        if (!placed_ranks() || !strstr(ranks[i], "LOCAL")) continue;
        set_rank_count(ranks[i], probe_rank());
        set_rank_count(sizes[i], placed_ranks());
    }
}

__attribute__((constructor)) static void install(void) {
    probe_listen(PROBE_CASE_BEGIN, begin_case);
    imitate_other_launchers();
}
