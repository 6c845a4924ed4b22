/* Keeps the match table in one anonymous file: the ranks' states, then entries, then a spool for large
 * payloads. The file is sparse and has no name, so it costs only what is in use and cannot outlive the ranks.
 */
#include "rank/mpi/match_table.h"

#include "rank/host/loan.h"
#include "rank/host/nap.h"
#include "rank/host/probe.h"
#include "rank/mpi/call.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_NOTES = 1 << 21, SPOOL_ALIGNMENT = 1 << 16 };

MatchTable *match_table;
int world_rank;
static Entry *entries;
static int file;
static int64_t largest_file; /* `ulimit -f` holds for a file in memory too */
static EntryId most_entries;

static void require(bool success, const char *what) {
    if (!success)
        probe_machine_trouble(format_text("the MPI checks could not %s: %s", what, strerror(errno)));
}

/* The kernel would answer with a signal, which looks like the program's crash. */
static void require_size(int64_t size, const char *what) {
    errno = EFBIG;
    require(size <= largest_file, what);
}

/* Under a limit, the entries take half and leave half for the spool. */
static void fit_to_limit(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    largest_file = limit.rlim_cur > INT64_MAX ? INT64_MAX : (int64_t)limit.rlim_cur;
    int64_t fitting = largest_file / 2 / (int64_t)sizeof(Entry);
    most_entries = fitting < MOST_NOTES ? (EntryId)fitting : MOST_NOTES;
}

static int64_t aligned(int64_t size) {
    return (size + SPOOL_ALIGNMENT - 1) / SPOOL_ALIGNMENT * SPOOL_ALIGNMENT;
}

static MatchTable *map_table(int ranks) {
    fit_to_limit();
    int64_t head = aligned((int64_t)(sizeof(MatchTable) + (size_t)ranks * sizeof(RankState)));
    int64_t size = aligned(head + most_entries * (int64_t)sizeof(Entry));
    require(file >= 0 && (world_rank != 0 || ftruncate(file, size) == 0), "share memory between the ranks");
    MatchTable *mapped =
        mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
    require(mapped != MAP_FAILED, "map their shared memory");
    entries = (Entry *)((char *)mapped + head);
    if (world_rank != 0) return mapped;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(&mapped->lock, &attributes);
    mapped->size = ranks;
    mapped->spool_end = size;
    for (int rank = 0; rank < ranks; rank++) mapped->ranks[rank].news = 1;
    return mapped;
}

static void finish_politely(MPI_Request *request) {
    for (int done = 0; REAL(Test)(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) nap_for(100);
}

/* MPICH 5 removes its files of shared memory only in MPI_Finalize, which a rank with a finding never reaches.
 * A few checks would fill a container's /dev/shm. Once every rank has mapped them, the names can go. */
static void unname_shared_memory(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL;
    for (size_t size = 0; maps && getline(&line, &size, maps) > 0;) {
        char *path = strstr(line, " /dev/shm/mpich_");
        line[strcspn(line, "\n")] = '\0';
        if (path) unlink(path + 1);
    }
    free(line);
    if (maps) fclose(maps);
}

void match_table_open(void) {
    int ranks = 0, source[2] = {0};
    MPI_Request request = MPI_REQUEST_NULL;
    REAL(Comm_rank)(MPI_COMM_WORLD, &world_rank);
    REAL(Comm_size)(MPI_COMM_WORLD, &ranks);
    if (world_rank == 0) {
        source[0] = getpid();
        source[1] = file = memfd_create("clinic-match-table", MFD_CLOEXEC);
        match_table = map_table(ranks);
    }
    REAL(Ibcast)(source, 2, MPI_INT, 0, MPI_COMM_WORLD, &request);
    finish_politely(&request);
    if (world_rank != 0) {
        char *path = format_text("/proc/%d/fd/%d", source[0], source[1]);
        file = open(path, O_RDWR | O_CLOEXEC);
        free(path);
        match_table = map_table(ranks);
    }
    REAL(Ibarrier)(MPI_COMM_WORLD, &request);
    finish_politely(&request);
    unname_shared_memory();
}

void match_table_open_alone(void) {
    file = memfd_create("clinic-match-table", MFD_CLOEXEC);
    match_table = map_table(1);
}

void match_table_lock(void) { pthread_mutex_lock(&match_table->lock); }

void match_table_unlock(void) { pthread_mutex_unlock(&match_table->lock); }

RankState *own_state(void) { return &match_table->ranks[world_rank]; }

void wake_rank(int rank) {
    RankState *state = &match_table->ranks[rank];
    state->news++;
    if (state->asleep) syscall(SYS_futex, &state->news, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}

void sleep_until_woken(uint32_t news_seen, long nanoseconds) {
    RankState *state = own_state();
    state->asleep = true;
    syscall(SYS_futex, &state->news, FUTEX_WAIT, news_seen, &(struct timespec){.tv_nsec = nanoseconds}, NULL,
            0);
    state->asleep = false;
}

Entry *entry_at(EntryId id) { return &entries[id]; }

EntryId entry_new(void) {
    match_table_lock();
    EntryId id = match_table->free_entries;
    if (id)
        match_table->free_entries = entries[id].next;
    else
        id = ++match_table->entries_used;
    match_table_unlock();
    if (id >= most_entries && most_entries < MOST_NOTES)
        require_size(INT64_MAX, "hold so many operations in flight");
    if (id >= MOST_NOTES)
        probe_unsupported(site_caller(), "more than %d MPI operations in flight", MOST_NOTES);
    memset(&entries[id], 0, offsetof(Entry, payload.bytes));
    entries[id].holders = 1;
    entries[id].owner = world_rank;
    return id;
}

void entry_release(EntryId id) {
    if (!id || __atomic_sub_fetch(&entries[id].holders, 1, __ATOMIC_ACQ_REL)) return;
    const Payload *payload = &entries[id].payload;
    if (payload->spool_offset)
        fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, payload->spool_offset,
                  aligned(payload->size));
    entry_release(entries[id].partner);
    match_table_lock();
    entries[id].next = match_table->free_entries;
    match_table->free_entries = id;
    match_table_unlock();
}

void queue_add(Queue *queue, EntryId id) {
    entries[id].next = 0;
    *(queue->first ? &entries[queue->last].next : &queue->first) = id;
    queue->last = id;
}

bool queue_remove(Queue *queue, EntryId id) {
    EntryId before = 0;
    for (EntryId *link = &queue->first; *link; before = *link, link = &entries[*link].next) {
        if (*link != id) continue;
        *link = entries[id].next;
        if (queue->last == id) queue->last = before;
        return true;
    }
    return false;
}

/* By system call, since the sanitizer's pread and pwrite would object to memory that is on loan. */
static void spool(long call, uintptr_t bytes, int64_t size, int64_t offset) {
    for (int64_t done = 0; done < size;) {
        long moved = syscall(call, file, bytes + (uintptr_t)done, size - done, offset + done);
        if (moved < 0 && errno == EFAULT) report_unmapped_buffer();
        require(moved > 0 || errno == EINTR, "pass a message on");
        if (moved > 0) done += moved;
    }
}

void payload_write(Payload *payload, const void *bytes, int64_t size) {
    payload->size = size;
    if (size <= PAYLOAD_INLINE) {
        unchecked_copy(payload->bytes, bytes, (size_t)size);
        return;
    }
    payload->spool_offset = atomic_fetch_add(&match_table->spool_end, aligned(size));
    require_size(payload->spool_offset + size, "pass a message on");
    spool(SYS_pwrite64, (uintptr_t)bytes, size, payload->spool_offset);
}

void payload_read(const Payload *payload, int64_t offset, void *bytes, int64_t size) {
    if (payload->spool_offset)
        spool(SYS_pread64, (uintptr_t)bytes, size, payload->spool_offset + offset);
    else
        unchecked_copy(bytes, payload->bytes + offset, (size_t)size);
}
