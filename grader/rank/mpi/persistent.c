#include "rank/mpi/persistent.h"

#include <stdlib.h>

typedef struct {
    MPI_Request handle;
    LIST(Buffer) buffers; /* with their layouts held, since the program may free the datatypes */
    Request lender;
} Persistent;

static LIST(Persistent *) all;

static Persistent *find(MPI_Request handle) {
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->handle == handle) return all.items[i];
    return NULL;
}

int persistent_adopt(Call *call, MPI_Request handle, MPI_Comm comm, const Collective *collective) {
    Persistent *persistent = allocate(1, sizeof *persistent);
    Request *lender = &persistent->lender;
    persistent->handle = handle;
    lender->origin = *call;
    call->only_describes = true;
    bool valid = collective_lend(call, lender, comm, collective);
    for (size_t i = 0; i < lender->leases.count; i++) {
        LIST_ADD(persistent->buffers, lender->leases.items[i].buffer);
        lender->leases.items[i].buffer.layout->holders++;
    }
    request_end_leases(lender, NULL);
    LIST_ADD(all, persistent);
    return valid ? MPI_SUCCESS : call->error;
}

bool persistent_start(Call *call, MPI_Request handle) {
    Persistent *persistent = find(handle);
    if (!persistent || persistent->lender.leases.count) return true;
    persistent->lender.origin.site = call->site;
    const Buffer *first = persistent->buffers.items, *end = first + persistent->buffers.count;
    for (const Buffer *buffer = first; buffer < end; buffer++)
        if (!check_memory(call, buffer)) return false;
    for (const Buffer *buffer = first; buffer < end; buffer++)
        request_lend(&persistent->lender, buffer, !buffer->written);
    device_uses_move(&persistent->lender.device_uses, &call->device_uses);
    return true;
}

void persistent_complete(const Call *call, MPI_Request handle) {
    Persistent *persistent = find(handle);
    if (!persistent) return;
    request_end_leases(&persistent->lender, call);
    device_uses_end(&persistent->lender.device_uses);
}

void persistent_forget(MPI_Request handle) {
    for (size_t i = 0; i < all.count; i++) {
        Persistent *persistent = all.items[i];
        if (persistent->handle != handle) continue;
        request_end_leases(&persistent->lender, NULL);
        device_uses_end(&persistent->lender.device_uses);
        for (size_t j = 0; j < persistent->buffers.count; j++)
            layout_release(persistent->buffers.items[j].layout);
        free(persistent->buffers.items);
        free(persistent);
        all.items[i] = all.items[--all.count];
        return;
    }
}
