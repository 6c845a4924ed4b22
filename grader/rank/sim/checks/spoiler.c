/* Spoils what kernels write to global memory, for the judge's trials (see clinic/judge/trials.h). An answer
 * that is still right did not come from these kernels. */
#include "rank/sim/checks/checkers.h"

#include "rank/host/probe.h"

enum { REMEMBERED_LOADS = 4 };

/* One thread's, from global memory. */
typedef struct RecentLoads {
    uint64_t values[REMEMBERED_LOADS];
    unsigned count;
} RecentLoads;

/* One more in the exponent doubles a float, and adds millions to an int. It is always more, so that errors do
 * not cancel in a sum, and the bits below it vary, so that they do not cancel in a quotient. */
static uint64_t error_for(unsigned size) {
    static uint64_t random_state;
    unsigned exponent_bit = size == 8 ? 52 : size == 4 ? 23 : size == 2 ? 10 : 5;
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return ((uint64_t)1 << exponent_bit) + (random_state >> (64 - exponent_bit));
}

/* Byte by byte, since the sanitizer would take a memcpy on managed memory for the host's. */
static uint64_t element_at(const uint8_t *bytes, unsigned size) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static void set_element(uint8_t *bytes, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

static RecentLoads *recent_loads(const Access *access, unsigned lane) {
    const Warp *warp = access->path->warp;
    BlockNotes *notes = &warp->block->notes;
    if (!notes->recent_loads) notes->recent_loads = allocate(MOST_THREADS, sizeof(RecentLoads));
    return &notes->recent_loads[thread_index(warp, lane)];
}

static void on_access(const Access *access) {
    unsigned size = access->instruction->element_size;
    if (access->op != OP_LOAD || access->instruction->op != OP_LOAD || access->region->space != PTX_GLOBAL)
        return;
    FOR_LANES(lane, access->lanes) {
        RecentLoads *recent = recent_loads(access, lane);
        for (unsigned at = 0; at < access->size; at += size)
            recent->values[recent->count++ % REMEMBERED_LOADS] =
                element_at(access->region->bytes + access->offsets[lane] + at, size);
    }
}

/* A small number may well be a true result that happens to equal an input. */
static bool came_out_unchanged(const Access *access, unsigned lane, uint64_t value) {
    if (access->op != OP_STORE || value <= UINT16_MAX) return false;
    const RecentLoads *recent = recent_loads(access, lane);
    for (unsigned i = 0; i < REMEMBERED_LOADS; i++)
        if (recent->values[i] == value) return true;
    return false;
}

/* Copies are spared where the job is arithmetic, so that a result which only passes through a kernel on its
 * way back to the host survives too. */
static void on_written(const Access *access) {
    const Trial *trial = &probe_settings()->trial;
    unsigned size = access->instruction->element_size;
    if (access->region->space != PTX_GLOBAL ||
        (trial->spared >= SPARE_COPIES && access->instruction->stores_copy))
        return;
    FOR_LANES(lane, access->lanes) {
        for (unsigned at = 0; at < access->size; at += size) {
            uint8_t *bytes = access->region->bytes + access->offsets[lane] + at;
            uint64_t value = element_at(bytes, size);
            if (trial->spared == SPARE_UNCHANGED && came_out_unchanged(access, lane, value)) continue;
            set_element(bytes, size, trial->spoil == SPOIL_WITH_ZEROS ? 0 : value + error_for(size));
        }
    }
}

const Checker spoiler = {.access = on_access, .written = on_written};
