/* The match table is memory that all ranks share. Each rank posts its sends, receives and collective calls
 * there, and they are matched there, under one lock. So it is known exactly who waits for what. Pointers to
 * the program's constants are valid in every rank, because it is linked at a fixed address. */
#ifndef CLINIC_RANK_MPI_MATCH_TABLE_H
#define CLINIC_RANK_MPI_MATCH_TABLE_H

#include "base/phrase.h"
#include "base/protocol.h"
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

typedef uint32_t EntryId; /* 0 is none */

/* How a collective's data moves: see network.h. */
typedef enum { PATTERN_BARRIER, PATTERN_TREE, PATTERN_GATHER, PATTERN_ALL_TO_ALL, PATTERN_NEIGHBORS } Pattern;

typedef enum { FLOW_AMONG_ALL, FLOW_FROM_ROOT, FLOW_TO_ROOT } Flow;

typedef struct {
    double posted_at, received_at; /* modelled; the second is when a send's receive was posted */
    Pattern pattern;
    Flow flow;
    int64_t bytes; /* of an arrival's largest piece */
    bool on_device, reduces;
} EntryTiming;

/* A send, a receive, or one rank's arrival at a collective. */
typedef struct {
    EntryId next;            /* in its queue */
    _Atomic EntryId partner; /* a receive's send; an arrival's next arrival */
    atomic_bool matched;
    int holders;
    int owner, owner_in_comm;
    uint64_t comm;
    const char *call;
    Site site;
    int peer, tag;       /* a receive's source is a rank in the communicator, or a wildcard */
    Signature signature; /* of a send */
    int senders;         /* of a wildcard receive: how many other ranks could send to it */
    uint64_t phase;      /* of a send: how many collectives of all the ranks came before it */
    bool chosen;         /* a probe has shown this send, so the next wildcard must take it */
    uint64_t rivals;     /* the other ranks whose sends the wildcard that chose this one could have taken */
    uint64_t turn;       /* which of the communicator's collectives */
    int missing, root;
    const char *operation;
    EntryTiming timing;
    Payload payload; /* a send's data; an arrival's signatures */
} Entry;

typedef struct {
    EntryId first, last;
} Queue;

typedef enum {
    WAIT_SEND,
    WAIT_SYNCHRONOUS_SEND,
    WAIT_RECEIVE,
    WAIT_COLLECTIVE,
    WAIT_END,
    WAIT_NCCL
} WaitKind;

typedef struct {
    WaitKind kind;
    const char *call, *origin; /* the call that waits, and the one that started what it waits for */
    Site site, origin_site;
    int peer, tag; /* the peer as a world rank, or MPI_ANY_SOURCE */
    uint64_t comm;
    EntryId meeting;
    uint64_t members; /* of the meeting: a bit for each of the first 64 world ranks */
    bool polls;
    Phrase awaited;    /* of NCCL: "for NCCL rank 1 to receive" */
    bool is_lone_send; /* of NCCL, with no receive in its group */
} Wait;

/* A send to rank -1, or a receive from it. MPICH takes that for MPI_PROC_NULL. */
typedef struct {
    const char *call;
    Site site;
    int tag;
} CallWithNobody;

typedef struct {
    /* Counts the events that might let this rank go on. It is stuck while `stuck_at` equals it. */
    _Atomic uint32_t news, stuck_at;
    atomic_bool asleep, stopped, ended;
    bool uses_nccl;        /* which any thread may call */
    Queue sends, receives; /* unmatched, and addressed to or posted by this rank */
    Wait wait;
    struct {                         /* see matching.c */
        _Atomic int pending;         /* wildcard receives in `receives` */
        atomic_bool probing;         /* with a wildcard, for what `probe` says */
        atomic_bool unseen, overdue; /* others cannot tell when it waits; it has kept them too long */
        _Atomic uint32_t choosing_at;
        Entry probe;
        uint64_t choices, last_chosen[MOST_RANKS];
        int streak;
        Site latest_site; /* of the latest one that had a choice, */
        int latest_sender;
        uint64_t latest_rivals; /* and the senders that it passed over */
    } wildcards;
    CallWithNobody with_nobody[2]; /* its latest receive, and its latest send */
    _Atomic uint64_t steps;        /* see pace.c */
    struct {                       /* see polling.c */
        _Atomic uint32_t news;
        _Atomic uint64_t count;
        uint64_t fingerprint, glance, next_proof;
    } polls;
} RankState;

typedef struct {
    pthread_mutex_t lock;
    int size;
    atomic_bool stopping, over;
    _Atomic int64_t spool_end;
    EntryId entries_used, free_entries;
    double choice_awaited_since, choices_awaited; /* in seconds: see matching.c */
    Queue meetings; /* the first arrival of each collective that still misses ranks */
    RankState ranks[];
} MatchTable;

extern MatchTable *match_table; /* NULL before MPI_Init */
extern int world_rank;

void match_table_open(void);
void match_table_open_alone(void); /* for NCCL, in a process that has not started MPI */
void match_table_lock(void);
void match_table_unlock(void);
RankState *own_state(void);
void wake_rank(int rank); /* gives the rank news, and wakes it */
void sleep_until_woken(uint32_t news_seen, long nanoseconds);

Entry *entry_at(EntryId id);
EntryId entry_new(void);
void entry_release(EntryId id);

/* These need the lock. */
void queue_add(Queue *queue, EntryId id);
bool queue_remove(Queue *queue, EntryId id);

void payload_write(Payload *payload, const void *bytes, int64_t size);
void payload_read(const Payload *payload, int64_t offset, void *bytes, int64_t size);

#endif
