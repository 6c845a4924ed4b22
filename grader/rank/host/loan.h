/* Host memory that is lent to an operation still in flight: an MPI request, an async copy, or a kernel
 * working on managed memory. Host code that touches it against the loan's terms gets a buffer-in-use finding
 * at its own line. Loans may overlap. The contents are left as they are. */
#ifndef CLINIC_RANK_HOST_LOAN_H
#define CLINIC_RANK_HOST_LOAN_H

#include "rank/host/site.h"

#include <stddef.h>

typedef enum { BORROWER_MPI, BORROWER_WINDOW, BORROWER_GPU } Borrower;

typedef struct {
    const void *start;
    size_t size;
    bool writes; /* if so the host may not even read; if not it may read but not write */
    Borrower borrower;
    const char *operation; /* "MPI_Irecv", "cudaMemcpyAsync", "kernel scale"; must outlive the loan */
    Site site;
} LoanTerms;

typedef struct Loan Loan;

Loan *loan_begin(const LoanTerms *terms);
void loan_renew(Loan *loan); /* for later work on the same terms */
void loan_end(Loan *loan);

/* Reports, and returns false, if the use of memory that `use` describes breaks a loan. The GPU's loans are
 * not held against the GPU, whose streams order their own work. */
bool loan_permits(const LoanTerms *use);

/* For the sanitizer's hooks: reports if host code at `site` may not make this access. */
void loan_check_access(const void *start, size_t size, bool writes, const Site *site);
/* The compiler checks `x += 1` only as a read. So a read of lent memory is remembered with its instruction,
 * and if those bytes soon differ, that instruction is taken to have written them. */
void loan_watch_read(const void *start, size_t size, void *return_address);
bool loans_exist(void);
/* How many uses have broken a loan so far. */
size_t loan_breaches(void);
/* A host function may use memory that is already lent to work queued behind it. So its thread heeds only the
 * GPU's loans from before the era in which it was queued. */
size_t loans_era(void);
void loans_heed_until(size_t last_era);

/* For the checkers' own copies to and from memory that may be on loan: memmove, unseen by the sanitizer. */
void unchecked_copy(void *to, const void *from, size_t size);

/* How many of `size` bytes from `start` belong to the host object there, whether on loan or not. If not all
 * of them, `finding` gains a note on that object where the sanitizer knows one, and its kind is set to
 * out-of-bounds or (for freed memory and null) invalid-pointer. */
size_t host_bytes_valid(const void *start, size_t size, Finding *finding);

#endif
