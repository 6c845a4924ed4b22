#include "clinic/judge/measures.h"

#include "base/memory.h"
#include "base/text.h"
#include "clinic/judge/remarks.h"

#include <math.h>
#include <string.h>

static const Measure measures[] = {
    {"global_sectors", "sectors of global memory", SECTOR_COUNTERS, PICTURE_SECTORS, remark_on_sectors,
     "Global memory moves in sectors of 32 bytes. A warp pays for every sector that its lanes touch, however "
     "little of it they use, and pays again each time that it comes back.",
     "Let neighbouring threads touch neighbouring addresses, and keep a value that is needed again in a "
     "register or in shared memory."},
    {"global_requests", "requests to global memory", REQUEST_COUNTERS, PICTURE_SECTORS, remark_on_requests,
     "Each load or store of a warp is one request, whether its lanes take 1 byte each or 16, and whether "
     "or not another has just fetched the same data.",
     "Keep a value that is needed again in a register or in shared memory, and load wider types such as "
     "float4 where the address is aligned."},
    {"shared_wavefronts", "wavefronts of shared memory", COUNTER(SHARED_WAVEFRONTS), PICTURE_BANKS,
     remark_on_banks,
     "In one wavefront, shared memory gives a warp one word from each of its 32 banks. That is fast, but "
     "slower than arithmetic on registers.",
     "Keep a value that is needed again in a register, and remove any bank conflicts."},
    {"shared_bank_conflicts", "bank conflicts", COUNTER(BANK_CONFLICTS), PICTURE_BANKS, remark_on_banks,
     "Word i of shared memory is in bank i % 32. Lanes that want different words of one bank take turns.",
     "Let neighbouring threads touch neighbouring words. If they must walk down a column, make each row one "
     "element longer."},
    {"atomics", "atomic operations", COUNTER(GLOBAL_ATOMICS) | COUNTER(SHARED_ATOMICS), PICTURE_NONE,
     remark_on_atomics, "Atomic operations on one address take turns, however many threads there are.",
     "Combine values in each thread, then in each warp or block, and let one thread make the atomic update."},
    {"barriers", "waits at barriers", COUNTER(BARRIERS), PICTURE_NONE, remark_on_barriers,
     "At a barrier every warp of the block waits for the slowest, and asks memory for nothing meanwhile.",
     "Give each thread more to do between barriers. Within a warp, shuffles need none."},
    {"warp_instructions", "warp instructions", COUNTER(INSTRUCTIONS), PICTURE_NONE, remark_on_instructions,
     "Every instruction takes a turn, whether it computes the answer or only an index, and whether 1 lane "
     "runs it or 32.",
     "Give each thread more elements, so that the work of starting and finishing is done less often."},
    {"longest_warp_instructions", "instructions in the longest warps", COUNTER(LONGEST_WARP), PICTURE_NONE,
     remark_on_launches,
     "A kernel lasts as long as its longest warp, and a warp does one thing after another. A GPU is fast "
     "only with thousands of warps to take turns.",
     "Cut the work into more pieces, and launch more threads, so that each has less to do."},
    {"busiest_block_sectors", "sectors in the busiest blocks", COUNTER(BUSIEST_BLOCK), PICTURE_NONE,
     remark_on_launches,
     "A block runs on one multiprocessor, and a GPU has dozens. Work that is left to a few blocks leaves "
     "the rest of the GPU idle.",
     "Launch at least a block for each multiprocessor, and better several, and share the work evenly."},
    {"single_block_sectors", "sectors in launches of one block", COUNTER(SINGLE_BLOCK), PICTURE_NONE,
     remark_on_launches,
     "While a launch of one block runs, all but one of the GPU's multiprocessors are idle. Even a small part "
     "of the work takes most of the time if it is done so.",
     "Share that step among several blocks. Where they must wait for each other, end the kernel and launch "
     "another."},
    {"launches", "kernel launches", COUNTER(LAUNCHES), PICTURE_NONE, remark_on_launches,
     "A launch takes some microseconds, in which a GPU could have moved megabytes.",
     "Let one launch do more: a larger grid, a loop inside the kernel, or two kernels joined in one."},
    {"copies", "copies across the bus", COUNTER(COPIES), PICTURE_NONE, remark_on_copies,
     "A copy between host and device takes some microseconds however small it is, and the host usually "
     "waits for it.",
     "Leave values on the device for the next kernel to read, and join small copies into one."},
    {"bus_bytes", "bytes across the bus",
     COUNTER(BYTES_TO_DEVICE) | COUNTER(BYTES_TO_HOST) | COUNTER(HOST_MEMORY_BYTES), PICTURE_NONE,
     remark_on_copies, "The bus between host and device is tens of times slower than the device's memory.",
     "Upload the input once, keep it in device memory, and download only the answer."},
    {"kernel_microseconds", "microseconds in kernels, modelled", 0, PICTURE_NONE, NULL,
     "This is the time that the kernels would take on the card, by the kit's model of it.",
     "Start with the longest kernel, and with what limits it. `make profile` shows both."},
    {"call_microseconds", "microseconds in all, modelled", 0, PICTURE_NONE, NULL,
     "This is the modelled time of your whole function, on the slowest rank: kernels, copies, messages, and "
     "the waits between them.",
     "Let copies, messages and kernels overlap, and give the ranks equal work. `make profile` draws the "
     "critical path."},
    {"mpi_messages", "MPI messages", COUNTER(MPI_MESSAGES), PICTURE_NONE, remark_on_messages,
     "A message takes a microsecond or more, however small it is.",
     "Send whole arrays, and not their elements or rows one by one."},
    {"mpi_bytes", "bytes sent by MPI", COUNTER(MPI_BYTES), PICTURE_NONE, remark_on_messages,
     "The network is the slowest road in a cluster.", "Send each rank only the part that it will use."},
};

uint64_t measure_spent(const Measure *measure, const Counts *counts, Elapsed elapsed) {
    if (measure->counters) return counts_sum(counts, measure->counters);
    return (uint64_t)ceil(
        1000 * (measure == measure_named("kernel_microseconds") ? elapsed.kernels : elapsed.total));
}

const Measure *measure_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        if (strcmp(measures[i].name, name) == 0) return &measures[i];
    return NULL;
}

const char *measure_names(void) {
    const char *names = "";
    for (size_t i = 0; i < COUNT_OF(measures); i++) names = joined(names, ", ", measures[i].name);
    return names;
}

Picture picture_of_line(const LineCosts *line, PictureKind kind) {
    const WarpAccess *access = kind == PICTURE_SECTORS ? &line->global : &line->shared;
    return kind != PICTURE_NONE && access->size ? (Picture){.kind = kind, .access = *access} : (Picture){0};
}
