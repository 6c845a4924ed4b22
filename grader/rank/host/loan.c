/* Keeps the loans. Lent granules are marked in shadow memory, so that the compiler's own checks catch every
 * access to them; the exact ranges, kept here, then decide whether it was against the terms. */
#include "rank/host/loan.h"

#include "base/memory.h"
#include "rank/host/probe.h"
#include "rank/host/ranges.h"
#include "rank/host/sanitizer.h"
#include "rank/host/shadow.h"
#include "rank/host/unwritten.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* From the sanitizer's allocator_interface.h, which GCC does not install. */
int heap_install_hooks(void (*allocated)(const void *, size_t),
                       void (*freed)(const void *)) __asm__("__sanitizer_install_malloc_and_free_hooks");
int heap_owns(const void *block) __asm__("__sanitizer_get_ownership");
size_t heap_size(const void *block) __asm__("__sanitizer_get_allocated_size");

struct Loan {
    Range range;
    LoanTerms terms;
    size_t began; /* its era */
};

typedef struct {
    const uint8_t *start;
    size_t size;
    uint8_t bytes[16];
    void *return_address;
    size_t era;
} WatchedRead;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Range *loans;
static atomic_size_t live_count, breach_count;
static atomic_size_t era; /* changes when a loan ends, after which its bytes may change or vanish */
static _Thread_local WatchedRead watched[2];
static _Thread_local size_t heeded_until = SIZE_MAX;

static const char *const ideas[] = {
    [BORROWER_MPI] = "A nonblocking MPI call only starts the transfer. Until a wait or a successful test "
                     "completes its request, a send buffer may only be read, and a receive buffer may not be "
                     "touched at all.",
    [BORROWER_WINDOW] =
        "A put or a get only starts the transfer. Until a fence, an unlock or a flush completes it, a put's "
        "buffer may only be read, and a get's does not hold the data yet.",
    [BORROWER_GPU] = "Kernels and asynchronous copies run some time after the call that queues them returns. "
                     "Until the host has waited for that work, the memory it uses belongs to the GPU.",
};

bool loans_exist(void) { return live_count > 0; }

size_t loan_breaches(void) { return breach_count; }

size_t loans_era(void) { return era; }

void loans_heed_until(size_t last_era) { heeded_until = last_era; }

void unchecked_copy(void *to, const void *from, size_t size) {
    static void *(*plain_memmove)(void *, const void *, size_t);
    if (!plain_memmove) *(void **)&plain_memmove = dlsym(dlopen(LIBC_SO, RTLD_LAZY), "memmove");
    if (size) plain_memmove(to, from, size);
}

static bool forbids(Range *range, void *context) {
    const LoanTerms *terms = &((Loan *)range)->terms, *use = context;
    bool both_gpu = use->operation && use->borrower == BORROWER_GPU && terms->borrower == BORROWER_GPU;
    bool comes_later = terms->borrower == BORROWER_GPU && ((Loan *)range)->began >= heeded_until;
    return (terms->writes || use->writes) && !both_gpu && !comes_later;
}

static bool find_breach(const LoanTerms *use, LoanTerms *broken) {
    uintptr_t start = (uintptr_t)use->start;
    LoanTerms context = *use;
    pthread_mutex_lock(&lock);
    const Loan *loan =
        use->size ? (Loan *)ranges_find(loans, start, start + use->size, forbids, &context) : NULL;
    if (loan) *broken = loan->terms;
    pthread_mutex_unlock(&lock);
    if (loan) breach_count++;
    return loan != NULL;
}

static const char *activity(const LoanTerms *terms) { return terms->writes ? "writing" : "reading"; }

static void describe_breach(Finding *finding, const LoanTerms *use, const LoanTerms *loan, const char *verb) {
    *finding = (Finding){.kind = KIND_BUFFER_IN_USE, .place = site_place(&use->site)};
    finding_say(finding->message, "%s %s memory that %s may still be %s",
                use->operation ? use->operation : "this line", verb, loan->operation, activity(loan));
    finding_say(finding->detail, "rank %d %s it before waiting for %s to finish", probe_rank(), verb,
                loan->operation);
    finding_relate(finding, site_place(&loan->site), "%s started %s the memory here", loan->operation,
                   activity(loan));
    finding_say(finding->idea, "%s", ideas[loan->borrower]);
}

bool loan_permits(const LoanTerms *use) {
    static _Thread_local struct {
        Site site;
        size_t era;
    } last; /* a loop over a whole buffer is described once */
    LoanTerms broken;
    if (!loans_exist() || !find_breach(use, &broken)) return true;
    memset(watched, 0, sizeof watched); /* this explains any change to them */
    if (last.era == era + 1 && memcmp(&last.site, &use->site, sizeof(Site)) == 0) return false;
    last.site = use->site;
    last.era = era + 1;
    Finding finding = {0};
    describe_breach(&finding, use, &broken, use->writes ? "writes" : "reads");
    probe_report(&finding);
    return false;
}

void loan_check_access(const void *start, size_t size, bool writes, const Site *site) {
    loan_permits(&(LoanTerms){.start = start, .size = size, .writes = writes, .site = *site});
}

static void check_watched_reads(void) {
    for (WatchedRead *read = watched; read < watched + COUNT_OF(watched); read++)
        for (size_t i = 0; read->era == era && i < read->size; i++)
            if (read->start[i] != read->bytes[i]) {
                Site site = site_of(&read->return_address, 1);
                if (site_place(&site).file) loan_check_access(read->start + i, 1, true, &site);
                read->size = 0;
            }
}

void loan_watch_read(const void *start, size_t size, void *return_address) {
    static _Thread_local size_t turn;
    check_watched_reads();
    if (size > sizeof watched[0].bytes) return;
    WatchedRead *read = &watched[turn++ % COUNT_OF(watched)];
    *read = (WatchedRead){.start = start, .size = size, .return_address = return_address, .era = era};
    unchecked_copy(read->bytes, start, size);
}

static bool mark_within(Range *range, void *context) {
    const Range *bounds = context;
    shadow_mark(range->start > bounds->start ? range->start : bounds->start,
                range->end < bounds->end ? range->end : bounds->end,
                ((Loan *)range)->terms.writes ? MARK_NO_ACCESS : MARK_READ_ONLY);
    /* One loan that covers everything with the strictest mark present makes the others moot. */
    return range->start <= bounds->start && range->end >= bounds->end && ((Loan *)range)->terms.writes;
}

Loan *loan_begin(const LoanTerms *terms) {
    Loan *loan = allocate(1, sizeof(Loan));
    loan->terms = *terms;
    loan->range = (Range){.start = (uintptr_t)terms->start, .end = (uintptr_t)terms->start + terms->size};
    check_watched_reads();
    pthread_mutex_lock(&lock);
    ranges_add(&loans, &loan->range);
    mark_within(&loan->range, &loan->range);
    live_count++;
    loan->began = era++;
    pthread_mutex_unlock(&lock);
    return loan;
}

void loan_renew(Loan *loan) { loan->began = era++; }

static void report_vanished(const LoanTerms *terms) {
    Finding finding = {.kind = KIND_BUFFER_IN_USE, .place = site_place(&terms->site)};
    finding_say(finding.message, "the buffer of %s is a local variable that is gone before the transfer ends",
                terms->operation);
    finding_say(finding.detail, "rank %d left the variable's block while %s was still %s it", probe_rank(),
                terms->operation, activity(terms));
    finding_relate(&finding, site_caller(), "the transfer lasted until here");
    finding_say(finding.idea, "%s", ideas[terms->borrower]);
    breach_count++;
    probe_report(&finding);
}

void loan_end(Loan *loan) {
    if (!loan) return;
    check_watched_reads();
    Fate fate = loan->terms.size ? shadow_fate(loan->range.start) : FATE_OUTSIDE;
    if (fate == FATE_RETURNED || fate == FATE_OUT_OF_SCOPE) report_vanished(&loan->terms);
    Range granules = {.start = loan->range.start / GRANULE * GRANULE,
                      .end = (loan->range.end + GRANULE - 1) / GRANULE * GRANULE};
    pthread_mutex_lock(&lock);
    ranges_remove(&loans, &loan->range);
    shadow_mark(granules.start, granules.end, MARK_NONE);
    ranges_find(loans, granules.start, granules.end, mark_within, &granules);
    unwritten_mark_again(granules.start, granules.end);
    live_count--;
    era++;
    pthread_mutex_unlock(&lock);
    free(loan);
}

static void before_free(const void *block) {
    static _Thread_local bool reporting;
    LoanTerms broken;
    if (!loans_exist() || reporting || !heap_owns(block)) return;
    LoanTerms use = {.start = block, .size = heap_size(block), .writes = true};
    if (!find_breach(&use, &broken)) return;
    reporting = true;
    use.site = site_unwound();
    Finding finding = {0};
    describe_breach(&finding, &use, &broken, "frees");
    probe_fatal(&finding);
}

static void after_allocation(const void *block, size_t size) { (void)block, (void)size; }

/* The sanitizer takes hooks only in pairs. */
void sanitizer_watch_frees(void (*hook)(const void *block)) { heap_install_hooks(after_allocation, hook); }

__attribute__((constructor)) static void watch_the_heap(void) { sanitizer_watch_frees(before_free); }
