/* The program's allocations pass through here, to be filled (see unset.h), and so that a failure is
 * remembered. The sanitizer's own fill is a single byte, which real data too often has. */
#include "rank/host/pointer.h"
#include "rank/host/unset.h"

#include <stdlib.h>

static void *filled(void *block, size_t from, size_t size, const char *allocator) {
    if (!block && size)
        note_failed_allocation(site_caller(), allocator, size, "the host has no room for that");
    if (block && size > from)
        unset_fill((char *)block + from, size - from < MOST_FILLED_BYTES ? size - from : MOST_FILLED_BYTES);
    return block;
}

#define FILLS(symbol, name)                                                                                  \
    void *__real_##symbol(size_t size);                                                                      \
    void *__wrap_##symbol(size_t size);                                                                      \
    void *__wrap_##symbol(size_t size) { return filled(__real_##symbol(size), 0, size, name); }

FILLS(malloc, "malloc")
FILLS(_Znwm, "new")
FILLS(_Znam, "new[]")

__typeof__(aligned_alloc) __real_aligned_alloc, __wrap_aligned_alloc;
void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return filled(__real_aligned_alloc(alignment, size), 0, size, "aligned_alloc");
}

__typeof__(posix_memalign) __real_posix_memalign, __wrap_posix_memalign;
int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
    int error = __real_posix_memalign(block, alignment, size);
    if (!error) filled(*block, 0, size, "posix_memalign");
    return error;
}
