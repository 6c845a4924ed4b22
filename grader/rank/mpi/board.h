/* The board: memory that all ranks share, on which sends meet receives and the ranks of a collective meet
 * each other. Since every match is made here, under one lock, it is known exactly who waits for what.
 * Pointers to the program's constants are valid in every rank, because it is linked at a fixed address. */
#ifndef CLINIC_RANK_MPI_BOARD_H
#define CLINIC_RANK_MPI_BOARD_H

#include "rank/host/site.h"
#include "rank/mpi/signature.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PAYLOAD_INLINE = 512 };

/* Bytes on their way between ranks. */
typedef struct {
    int64_t size, spool_offset;
    char bytes[PAYLOAD_INLINE];
} Payload;

typedef uint32_t NoteId; /* 0 is none */

/* A send, a receive, or one rank's arrival at a collective. */
typedef struct {
    NoteId next;            /* in its queue */
    _Atomic NoteId partner; /* a receive's send; an arrival's next arrival */
    atomic_bool matched;
    int holders;
    int owner, owner_in_comm;
    uint64_t comm;
    const char *call;
    Site site;
    int peer, tag;       /* a receive's source is a rank in the communicator, or a wildcard */
    Signature signature; /* of a send */
    uint64_t turn;       /* which of the communicator's collectives */
    int missing, root;
    const char *operation;
    Payload payload; /* a send's data; an arrival's signatures */
} Note;

typedef struct {
    NoteId first, last;
} Queue;

typedef enum { WAIT_SEND, WAIT_SYNCHRONOUS_SEND, WAIT_RECEIVE, WAIT_COLLECTIVE, WAIT_END } WaitKind;

typedef struct {
    WaitKind kind;
    const char *call, *origin; /* the call that waits, and the one that started what it waits for */
    Site site, origin_site;
    int peer, tag; /* the peer as a world rank, or MPI_ANY_SOURCE */
    uint64_t comm;
    NoteId meeting;
    uint64_t members; /* of the meeting: a bit for each of the first 64 world ranks */
    bool polls;
} Wait;

typedef struct {
    /* Counts the events that might let this rank go on. It is stuck while `stuck_at` equals it. */
    _Atomic uint32_t news, stuck_at;
    atomic_bool asleep, stopped, ended;
    Queue sends, receives; /* unmatched, and addressed to or posted by this rank */
    Wait wait;
    _Atomic uint64_t steps; /* see pace.c */
    struct {                /* see polling.c */
        _Atomic uint32_t news;
        _Atomic uint64_t count;
        uint64_t fingerprint, glance, next_proof;
    } polls;
} Seat;

typedef struct {
    pthread_mutex_t lock;
    int size;
    atomic_bool stopping, over;
    _Atomic int64_t spool_end;
    NoteId notes_used, free_notes;
    Queue meetings; /* the first arrival of each collective that still misses ranks */
    Seat seats[];
} Board;

extern Board *board; /* NULL before MPI_Init */
extern int world_rank;

void board_open(void);
void board_lock(void);
void board_unlock(void);
Seat *own_seat(void);
void board_tell(int rank); /* gives the rank news, and wakes it */
void board_sleep(uint32_t news_seen, long nanoseconds);

Note *note_at(NoteId id);
NoteId note_new(void);
void note_release(NoteId id);

/* These need the lock. */
void queue_add(Queue *queue, NoteId id);
bool queue_remove(Queue *queue, NoteId id);

void payload_write(Payload *payload, const void *bytes, int64_t size);
void payload_read(const Payload *payload, int64_t offset, void *bytes, int64_t size);

#endif
