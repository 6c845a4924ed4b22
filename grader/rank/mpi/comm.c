/* Names communicators without talking: a name is made of the set of members and of how many communicators
 * with that set came before, which every member knows by itself. */
#include "rank/mpi/comm.h"

#include "base/memory.h"
#include "rank/host/probe.h"

#include <stdlib.h>

typedef struct {
    uint64_t members, count;
} Lineage;

static LIST(Comm *) comms;
static LIST(Lineage) lineages;

static uint64_t scrambled(uint64_t bits) {
    bits = (bits + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 29U)) * 0xD6E8FEB86659FD93U;
    return bits ^ (bits >> 32U);
}

/* Makes the group the communicator's peers, and adds it to the members. */
static void add_group(Comm *comm, MPI_Group group) {
    MPI_Group world = MPI_GROUP_NULL;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_size(group, &comm->peer_count);
    free(comm->peers);
    comm->peers = allocate((size_t)comm->peer_count, sizeof(int));
    for (int rank = 0; rank < comm->peer_count; rank++) {
        PMPI_Group_translate_ranks(group, 1, &rank, world, &comm->peers[rank]);
        if (comm->peers[rank] == MPI_UNDEFINED)
            probe_unsupported(site_caller(), "communication with processes outside MPI_COMM_WORLD");
        if (comm->peers[rank] < 64) comm->member_bits |= (uint64_t)1 << (unsigned)comm->peers[rank];
        comm->id += scrambled((uint64_t)comm->peers[rank]);
    }
    comm->members += comm->peer_count;
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
}

Comm *comm_new(MPI_Comm same_members) {
    Comm *comm = allocate(1, sizeof(Comm));
    MPI_Group group = MPI_GROUP_NULL;
    int inter = 0;
    PMPI_Comm_test_inter(same_members, &inter);
    *comm = (Comm){.handle = MPI_COMM_WORLD, .inter = inter, .holders = 1};
    REAL(Comm_rank)(same_members, &comm->rank);
    PMPI_Comm_group(same_members, &group);
    add_group(comm, group);
    if (inter) {
        PMPI_Comm_remote_group(same_members, &group);
        add_group(comm, group);
    }
    size_t i = 0;
    while (i < lineages.count && lineages.items[i].members != comm->id) i++;
    if (i == lineages.count) LIST_ADD(lineages, (Lineage){comm->id, 0});
    comm->id = scrambled(comm->id + lineages.items[i].count++);
    return comm;
}

Comm *comm_add(MPI_Comm handle, MPI_Comm same_members) {
    Comm *comm = comm_new(same_members);
    comm->handle = handle;
    comm_forget(handle);
    LIST_ADD(comms, comm);
    return comm;
}

Comm *comm_find(Call *call, MPI_Comm handle) {
    if (handle == MPI_COMM_NULL) {
        call_refuse(
            call, MPI_ERR_COMM,
            "MPI_COMM_NULL is what is left after a communicator is freed, and what a rank gets that is not "
            "a member of a new one.",
            "is given MPI_COMM_NULL");
        return NULL;
    }
    call->comm = handle;
    for (size_t i = 0; i < comms.count; i++)
        if (comms.items[i]->handle == handle) return comms.items[i];
    int inter = 0;
    call->error = PMPI_Comm_test_inter(handle, &inter);
    return call->error ? NULL : comm_add(handle, handle);
}

void comm_release(Comm *comm) {
    if (!comm || --comm->holders) return;
    free(comm->peers);
    free(comm);
}

void comm_forget(MPI_Comm handle) {
    for (size_t i = 0; i < comms.count; i++) {
        if (comms.items[i]->handle != handle) continue;
        comms.items[i]->handle = MPI_COMM_WORLD; /* for the errors of requests that outlive it */
        comm_release(comms.items[i]);
        comms.items[i] = comms.items[--comms.count];
        return;
    }
}

bool check_rank(Call *call, const Comm *comm, int rank, const char *role) {
    if (rank >= 0 && rank < comm->peer_count) return true;
    return call_refuse(call, role[0] == 'r' ? MPI_ERR_ROOT : MPI_ERR_RANK,
                       "A communicator of n processes has the ranks 0 to n - 1.",
                       "is given the %s %d, but the communicator's ranks are 0 to %d", role, rank,
                       comm->peer_count - 1);
}

ENTRY(Comm_rank, MPI_Comm comm, int *rank) {
    require_running("MPI_Comm_rank");
    return REAL(Comm_rank)(comm, rank);
}

ENTRY(Comm_size, MPI_Comm comm, int *size) {
    require_running("MPI_Comm_size");
    return REAL(Comm_size)(comm, size);
}
