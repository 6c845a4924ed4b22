/* Values that were never set, on the host. gcc has no MemorySanitizer, so fresh memory is filled with a
 * pattern instead: locals by the compiler, and the heap, pinned, managed and device memory by us. The pattern
 * is then looked for where a value starts to matter: in a reduction, a copy to the GPU, a print or an index.
 *
 * A program may compute such a number by itself. Where that is thinkable, the rank reports only a suspicion,
 * and the command runs the program again with zeros for the pattern. A suspicion that goes away was true. */
#ifndef CLINIC_RANK_HOST_UNSET_H
#define CLINIC_RANK_HOST_UNSET_H

#include "rank/host/site.h"

/* Both are absurd as an int, a float, half a double or half a pointer. The first is gcc's. */
#define UNSET_LOCAL_WORD 0xFEFEFEFEU
#define UNSET_MEMORY_WORD 0xFB5AC3A5U

/* Only the start of a larger block is filled, so that memory which is never used stays free of cost. */
enum { MOST_FILLED_BYTES = 16 << 20 };

void unset_fill(void *start, size_t size);

/* The first run of words in host memory that hold the pattern, or a size of 0. A lone word in the middle of a
 * large array is taken for chance.  */
typedef struct {
    size_t offset, size;
} UnsetRun;

UnsetRun unset_run_from(const void *start, size_t size, size_t from, uint32_t pattern);
bool unset_word_at(const void *start, size_t size, size_t offset, uint32_t pattern);

bool is_unset_pointer(uint64_t address);

typedef enum { VALUE_ORDINARY, VALUE_SUSPECT, VALUE_UNSET } Oddness;

/* With `may_be_computed`, a value that arithmetic may have made from the pattern is suspect too. */
Oddness value_oddness(const void *value, size_t size, bool floating, bool may_be_computed);

/* Gives the finding its kind and its idea, and reports it as a finding or as a suspicion. */
void report_unset(Finding *finding, Oddness oddness);

#define UNSET_IDEA                                                                                           \
    "A variable, and memory from malloc or new, hold garbage until they are set. A sum needs its 0 first. "  \
    "After MPI_Reduce or MPI_Gather, only the root has the result."

#endif
