/* Work on the simulated GPU: kernels, copies, fills, host functions, and the recording of and waiting for
 * events. Each is an item on a stream, and one scheduler runs them all.
 *
 * An item runs as soon as the work that it depends on has ended, which is nearly always within the call that
 * queued it. That hides no missing synchronize, because the streams' clocks say what may overlap, whatever
 * the order of running. An item that has to wait stays queued, and holds back only those that come after it.
 */
#ifndef CLINIC_RANK_QUEUE_SCHEDULER_H
#define CLINIC_RANK_QUEUE_SCHEDULER_H

#include "rank/queue/engines.h"
#include "rank/queue/streams.h"

typedef struct Work {
    const char *name; /* "cudaMemcpyAsync", or the kernel's */
    Site site;
    /* Does as much of the work as it can, adds the modelled time of that to `end`, and returns whether the
     * work is done. If it is not, this is called again later. NULL for an item that only orders others. */
    bool (*advance)(struct Work *work);

    /* For work that another thread or rank must finish, when the host waits for it: sleeps a little, or until
     * there is news. The work may be gone once this lets go of the streams' lock. May be NULL. */
    void (*wait)(struct Work *work);
    bool needs_other_ranks;
    bool is_mpi; /* a use of device memory by MPI, which is never queued */

    /* For the timeline, if it is not SPAN_HOST; and what it occupies for its modelled time. */
    SpanKind kind;
    Engine engine;
    double share, wave; /* as in a Booking */
    Cause cause;        /* only if that is another rank */

    /* The scheduler fills in the rest. */
    Ticket ticket;
    Clock after; /* the work that this comes after */
    bool started;
    int device, priority;
    double queued_at, start, end; /* in modelled milliseconds */
} Work;

/* `work` must be the first member of a block from `allocate`. The scheduler frees the block when the work
 * ends. */
void scheduler_enqueue(Stream *stream, Work *work);
/* Queues an item that makes the stream's later work come after what `awaited` has. */
void scheduler_enqueue_wait(Stream *stream, const Clock *awaited);

/* Gives one turn to each item that may run, and returns whether any of them ended. */
bool scheduler_run(void);

/* These two are about the work that a clock covers, or about all work if it is NULL. */
bool scheduler_has_finished(const Clock *clock);
void scheduler_finish(const Clock *clock);

/* At exit: finishes what does not depend on another process. */
void scheduler_drain(void);

#endif
