#include "rank/queue/sharing.h"

#include "base/text.h"
#include "rank/host/model_clock.h"
#include "rank/host/probe.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_TURNS = 1 << 14 };

typedef struct {
    double start, end;
    int engine, rank; /* the engines of all nodes are numbered together */
} Turn;

static struct {
    size_t count;
    Turn turns[MOST_TURNS]; /* by engine, and then by end */
} * shared;

static int file = -1, renumbering[BOOKED_DEVICES];

void sharing_name_device(int device, int in_node) { renumbering[device] = in_node - device; }

static int node_of(int rank) { return probe_settings()->conditions.nodes[rank % MOST_RANKS]; }

static bool has_company(void) {
    const char *size = getenv("PMI_SIZE");
    for (int rank = 0, ranks = size ? (int)strtol(size, NULL, 10) : 1; rank < ranks; rank++)
        if (rank != probe_rank() && node_of(rank) == node_of(probe_rank())) return true;
    return false;
}

static void open_list(void) {
    if (!probe_run_folder() || !has_company()) return;
    file = open(format_text("%s/gpu-turns", probe_run_folder()), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || ftruncate(file, sizeof *shared) != 0 ||
        (shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        probe_machine_trouble("the ranks could not share a file in the temporary folder");
}

bool sharing_lock(void) {
    static bool has_looked;
    if (!time_is_used() || !time_model()->counts_host) return false;
    if (!has_looked) open_list();
    has_looked = true;
    return shared && flock(file, LOCK_EX) == 0;
}

void sharing_unlock(void) { flock(file, LOCK_UN); }

static int number_of(int device, Engine engine) {
    return (node_of(probe_rank()) * BOOKED_DEVICES + device + renumbering[device]) * ENGINES + (int)engine;
}

static Turn *first_ending_after(int engine, double moment) {
    size_t low = 0;
    for (size_t high = shared->count; low < high;) {
        const Turn *middle = &shared->turns[(low + high) / 2];
        if (middle->engine < engine || (middle->engine == engine && middle->end <= moment))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return &shared->turns[low];
}

double sharing_first_gap(int device, Engine engine, Booking wanted) {
    int number = number_of(device, engine);
    double start = wanted.start, length = wanted.end - wanted.start;
    for (const Turn *turn = first_ending_after(number, start);
         turn < shared->turns + shared->count && turn->engine == number; turn++) {
        if (turn->rank == probe_rank()) continue;
        if (turn->start >= start + length) break;
        start = turn->end;
    }
    return start;
}

static void forget_older_turns(void) {
    double mean_end = 0;
    size_t kept = 0;
    for (size_t i = 0; i < MOST_TURNS; i++) mean_end += shared->turns[i].end / MOST_TURNS;
    for (size_t i = 0; i < MOST_TURNS; i++)
        if (shared->turns[i].end > mean_end && kept + 1 < MOST_TURNS)
            shared->turns[kept++] = shared->turns[i];
    shared->count = kept;
}

void sharing_book(int device, Engine engine, Booking booking) {
    if (shared->count == MOST_TURNS) forget_older_turns();
    Turn *place = first_ending_after(number_of(device, engine), booking.end);
    memmove(place + 1, place, (size_t)(shared->turns + shared->count++ - place) * sizeof *place);
    *place = (Turn){booking.start, booking.end, number_of(device, engine), probe_rank()};
}
