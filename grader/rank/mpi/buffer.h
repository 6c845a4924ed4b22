/* The memory that an MPI call reads or writes. */
#ifndef CLINIC_RANK_MPI_BUFFER_H
#define CLINIC_RANK_MPI_BUFFER_H

#include "rank/host/loan.h"
#include "rank/mpi/call.h"
#include "rank/mpi/match_table.h"

typedef struct {
    uintptr_t base;
    int64_t count;
    TypeLayout *layout; /* not held: whoever keeps the buffer past the call must hold it */
    bool written;
    uintptr_t device_allocation; /* where that starts, if `base` is in its mirror; otherwise 0 */
} Buffer;

/* Checks the count and the datatype. Returns false with call->error set. */
bool buffer_describe(Call *call, Buffer *buffer, const void *base, int64_t count, MPI_Datatype type,
                     bool written);
int64_t buffer_bytes(const Buffer *buffer);
Signature buffer_signature(const Buffer *buffer);

/* Steps through the buffer's stretches of adjacent bytes: for (Stretch s = {0}; buffer_next(buffer, &s);). */
typedef struct {
    char *start;
    size_t size;
    int64_t element;
    size_t block;
} BufferStretch;

bool buffer_next(const Buffer *buffer, BufferStretch *stretch);

void check_declared_type(const Call *call, const Buffer *buffer, DeclaredBuffer argument);
/* The part of that for a buffer of structs. */
void check_struct_type(const Call *call, const Buffer *buffer, const char *argument);
/* That the memory is there, is large enough, and is not on loan. Device memory joins the call's device uses.
 */
bool check_memory(Call *call, const Buffer *buffer);
void check_apart(const Call *call, const Buffer *a, const Buffer *b);

void buffer_pack(const Buffer *buffer, Payload *payload);
void buffer_unpack(const Buffer *buffer, const Payload *payload);

/* A nonblocking operation's hold on a buffer. */
typedef struct {
    Buffer buffer;
    LIST(Loan *) loans;
    bool sealed; /* MPI itself will not change the bytes, so `digest` must stay true */
    uint64_t digest;
    size_t breaches;
} Lease;

Lease lease_begin(const Call *call, const Buffer *buffer, bool sealed, Borrower borrower);
/* Lets the buffer be touched again. Only its digest is still watched. */
void lease_end_loans(Lease *lease);
/* `origin` began the lease. `waiter` completes it, and is NULL if nothing did. */
void lease_end(Lease *lease, const Call *origin, const Call *waiter);

uint64_t digest_bytes(uint64_t digest, const void *start, size_t size);

uint64_t buffer_digest(const Buffer *buffer);

/* device_memory.c. What MPICH is to be given for a pointer: its mirror, if it is to device memory. */
void *host_view(const void *pointer);
uintptr_t mirrored_allocation(const void *pointer); /* 0 if it has no mirror */
void use_device_buffer(Call *call, const Buffer *buffer);
/* For a device pointer that has no mirror: it is stale, or this MPI is not CUDA-aware. */
void explain_device_pointer(const Call *call, const void *pointer, Finding *finding);
_Noreturn void report_memory(const Call *call, const Buffer *buffer, Finding *finding, const char *limit);
_Noreturn void report_overrun(const Call *call, const Buffer *buffer, Finding *finding,
                              const char *end_of_room);

#endif
