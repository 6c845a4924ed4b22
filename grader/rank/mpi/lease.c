/* Lends a nonblocking operation's buffer. The loans catch an access at its own line; a digest of the contents
 * catches the writes that the compiler does not check, such as those to a global by name. */
#include "rank/host/probe.h"
#include "rank/mpi/buffer.h"

#include <stdlib.h>

enum { MOST_LOANS = 1 << 16 };

typedef uint64_t __attribute__((may_alias, aligned(1))) AnyWord;

uint64_t digest_bytes(uint64_t digest, const void *start, size_t size) {
    const unsigned char *bytes = start;
    for (size_t i = 0; i < size;) {
        bool whole = size - i >= sizeof(AnyWord);
        digest = (digest ^ (whole ? *(const AnyWord *)(bytes + i) : bytes[i])) * 0x9E3779B97F4A7C15U;
        digest ^= digest >> 32U;
        i += whole ? sizeof(AnyWord) : 1;
    }
    return digest;
}

uint64_t buffer_digest(const Buffer *buffer) {
    uint64_t digest = 1;
    for (BufferStretch stretch = {0}; buffer_next(buffer, &stretch);)
        digest = digest_bytes(digest, stretch.start, stretch.size);
    return digest;
}

Lease lease_begin(const Call *call, const Buffer *buffer, bool sealed, Borrower borrower) {
    sealed &= !buffer->device_allocation; /* which a device use watches over, and no loan */
    Lease lease = {.buffer = *buffer, .sealed = sealed, .digest = sealed ? buffer_digest(buffer) : 0};
    buffer->layout->holders++;
    for (BufferStretch stretch = {0};
         !buffer->device_allocation && lease.loans.count < MOST_LOANS && buffer_next(buffer, &stretch);)
        LIST_ADD(lease.loans, loan_begin(&(LoanTerms){stretch.start, stretch.size, buffer->written, borrower,
                                                      call->name, call->site}));
    lease.breaches = loan_breaches();
    return lease;
}

void lease_end_loans(Lease *lease) {
    for (size_t i = 0; i < lease->loans.count; i++) loan_end(lease->loans.items[i]);
    lease->loans.count = 0;
}

void lease_end(Lease *lease, const Call *origin, const Call *waiter) {
    if (!lease->buffer.layout) return;
    lease_end_loans(lease);
    if (waiter && lease->sealed && lease->breaches == loan_breaches() &&
        lease->digest != buffer_digest(&lease->buffer)) {
        Finding finding =
            call_finding(origin, KIND_BUFFER_IN_USE,
                         "A nonblocking MPI call only starts the transfer. Until a wait or a "
                         "successful test completes its request, its buffer must not be changed.");
        finding_say(finding.message, "the buffer of %s was changed before the request was complete",
                    origin->name);
        finding_relate(&finding, site_place(&waiter->site), "%s completes the request here", waiter->name);
        probe_report(&finding);
    }
    free(lease->loans.items);
    layout_release(lease->buffer.layout);
    *lease = (Lease){0};
}
