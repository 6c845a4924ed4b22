/* Windows for one-sided communication. MPICH moves the data. Each window has a communicator of its own in the
 * match table, so that a fence is a collective like any other. */
#ifndef CLINIC_RANK_MPI_WINDOW_H
#define CLINIC_RANK_MPI_WINDOW_H

#include "rank/mpi/buffer.h"
#include "rank/mpi/comm.h"

enum { EVERY_TARGET = -1 };

/* A buffer of this rank's, which an operation has until its epoch ends or is flushed. */
typedef struct {
    Lease lease;
    Call origin;
    int target;
    DeviceUses device_uses;
} OriginBuffer;

typedef enum { REMOTE_PUT, REMOTE_GET, REMOTE_ACCUMULATE, REMOTE_ATOMIC_READ } RemoteKind;

/* Bytes of another rank's window that an operation touches. */
typedef struct {
    RemoteKind kind;
    const char *call;
    Site site;
    int origin, target;
    int64_t start, end;
    uint64_t digest; /* of what a put sends */
} RemoteAccess;

typedef struct {
    int64_t size, unit; /* the unit is 0 in a dynamic window, whose size is not known */
} WindowPart;

typedef struct {
    MPI_Win handle;
    Comm *comm;
    WindowPart *parts; /* one for each rank */
    int other_epochs;  /* that are open, by a lock or by MPI_Win_start */
    double busy_until; /* the modelled end of this rank's operations */
    LIST(OriginBuffer) lent;
    LIST(RemoteAccess) since_fence;
    uintptr_t device_base; /* of this rank's part, if that is device memory */
} Window;

Window *window_find(MPI_Win handle); /* NULL for a handle that MPICH will refuse */

/* If so, other ranks can change this one's memory without any news in the match table. */
bool windows_exist(void);

/* conflicts.c: the meeting of a fence, at which each rank checks the accesses to its own part. */
void meet_at_fence(Call *call, Window *window);

void sync_device_windows(void);

#endif
