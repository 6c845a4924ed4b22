/* Turns AddressSanitizer's reports into findings. The compiler's checks are answered here, before the
 * sanitizer sees them, so that a legal access to lent memory costs little. What the sanitizer finds by itself
 * (in the C library and the allocator) arrives through its report callback, and its own text is discarded. */
#include "base/memory.h"
#include "rank/host/loan.h"
#include "rank/host/pointer.h"
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/host/shadow.h"
#include "rank/host/unwritten.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

/* The shadow gap stays open because NVIDIA's driver maps memory there. Signals are handled in crash.c. */
const char *__asan_default_options(void) {
    return "detect_leaks=0:protect_shadow_gap=0:halt_on_error=0:suppress_equal_pcs=0:symbolize=0:"
           "print_legend=0:print_summary=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
           "allocator_may_return_null=1:detect_stack_use_after_return=1:detect_odr_violation=0:"
           "quarantine_size_mb=64:max_malloc_fill_size=1048576:verify_asan_link_order=0";
}

typedef struct {
    FindingKind kind;
    const char *what, *idea;
} Wording;

static const Wording fates[] = {
    [FATE_OUTSIDE] = {KIND_OUT_OF_BOUNDS, "outside the bounds of",
                      "An array of n elements has the indices 0 to n - 1, and malloc counts in bytes, not in "
                      "elements."},
    [FATE_FREED] = {KIND_INVALID_POINTER, "of memory that was already freed",
                    "Once a block is freed, every pointer into it is invalid."},
    [FATE_RETURNED] = {KIND_INVALID_POINTER, "of a local variable whose function has returned",
                       "A local variable ends when its function returns, and pointers to it become invalid."},
    [FATE_OUT_OF_SCOPE] = {KIND_INVALID_POINTER, "of a local variable whose block has ended",
                           "A local variable ends at the closing brace of its block, and pointers to it "
                           "become invalid."},
};

static _Noreturn void report_invalid_access(uintptr_t address, bool writes, const Site *site) {
    Fate fate = shadow_fate(address);
    Finding finding = {.kind = fates[fate].kind, .place = site_place(site)};
    HostObject object = shadow_object(address, &finding);
    const char *access = writes ? "write" : "read", *verb = writes ? "wrote" : "read";
    if (fate != FATE_OUTSIDE)
        finding_say(finding.message, "%s %s", access, fates[fate].what);
    else if (!object.name[0])
        finding_say(finding.message, "%s %s an array", access, fates[fate].what);
    else
        finding_say(finding.message, "%s %s of %s", access,
                    address < object.start ? "before the start" : "past the end", object.name);
    if (object.name[0])
        finding_say(finding.detail, "rank %d %s at byte %td of %s of %zu bytes", probe_rank(), verb,
                    (ptrdiff_t)(address - object.start), object.name, object.size);
    else
        finding_say(finding.detail, "rank %d %s memory that belongs to no variable", probe_rank(), verb);
    finding_say(finding.idea, "%s", fates[fate].idea);
    probe_fatal(&finding);
}

static void judge_access(const void *start, size_t size, bool writes, void *return_address) {
    Survey survey = shadow_survey((uintptr_t)start, size);
    if (survey.valid == size && (survey.mark == MARK_NONE || sanitizer_trusts_caller)) return;
    if (survey.valid == size && survey.mark == MARK_UNWRITTEN) {
        unwritten_accessed(start, size, writes, return_address);
        return;
    }
    if (survey.valid == size && survey.mark == MARK_READ_ONLY && !writes) {
        if (return_address) loan_watch_read(start, size, return_address);
        return;
    }
    Site site = site_here();
    if (survey.valid < size) report_invalid_access((uintptr_t)start + survey.valid, writes, &site);
    loan_check_access(start, size, writes, &site);
}

#define ANSWER_CHECK(name, size, writes, ...)                                                                \
    void __wrap___asan_report_##name##_noabort(__VA_ARGS__);                                                 \
    void __wrap___asan_report_##name##_noabort(__VA_ARGS__) {                                                \
        judge_access(start, size, writes, __builtin_return_address(0));                                      \
    }
#define ANSWER_CHECKS(suffix, size, ...)                                                                     \
    ANSWER_CHECK(load##suffix, size, false, __VA_ARGS__) ANSWER_CHECK(store##suffix, size, true, __VA_ARGS__)

ANSWER_CHECKS(1, 1, const void *start)
ANSWER_CHECKS(2, 2, const void *start)
ANSWER_CHECKS(4, 4, const void *start)
ANSWER_CHECKS(8, 8, const void *start)
ANSWER_CHECKS(16, 16, const void *start)
ANSWER_CHECKS(_n, size, const void *start, size_t size)

static bool marks_exist(void) { return loans_exist() || unwritten_exists(); }

/* The sanitizer's own memcpy would stop at the first marked byte, and neither see nor say what follows. */
static bool copied_beside_loans(void *to, const void *from, size_t size) {
    if (!marks_exist() || (ptrdiff_t)size < 0) return false;
    if (!shadow_survey((uintptr_t)from, size).mark && !shadow_survey((uintptr_t)to, size).mark) return false;
    judge_access(from, size, false, NULL);
    judge_access(to, size, true, NULL);
    unchecked_copy(to, from, size);
    return true;
}

#define ANSWER_COPY(name)                                                                                    \
    void *__real_##name(void *to, const void *from, size_t size);                                            \
    void *__wrap_##name(void *to, const void *from, size_t size);                                            \
    void *__wrap_##name(void *to, const void *from, size_t size) {                                           \
        return copied_beside_loans(to, from, size) ? to : __real_##name(to, from, size);                     \
    }

ANSWER_COPY(memcpy)
ANSWER_COPY(memmove)

__typeof__(memset) __real_memset, __wrap_memset;
void *__wrap_memset(void *to, int value, size_t size) {
    if (unwritten_exists() && (ptrdiff_t)size > 0)
        unwritten_release(to, shadow_survey((uintptr_t)to, size).valid);
    return __real_memset(to, value, size);
}

static const struct {
    const char *name; /* part of the sanitizer's name for the error */
    Wording wording;
} misuses[] = {
    {"double-free", {KIND_INVALID_POINTER, "memory freed twice", "Each block is freed exactly once."}},
    {"bad-free",
     {KIND_INVALID_POINTER, "free of a pointer that malloc did not return",
      "free takes only the very pointer that malloc, calloc or realloc returned."}},
    {"-mismatch",
     {KIND_INVALID_POINTER, "memory released in a way that does not match its allocation",
      "malloc pairs with free, new with delete, and new[] with delete[], through a pointer of the same "
      "type."}},
    {"param-overlap",
     {KIND_UNDEFINED_BEHAVIOR, "copy between ranges that overlap",
      "memcpy and the string functions require that source and destination share no byte."}},
    {"negative-size",
     {KIND_OUT_OF_BOUNDS, "a negative size was given to a memory function",
      "Sizes are unsigned, so a negative number becomes an enormous one."}},
};

static _Noreturn void report_misuse(const char *name, const Site *site) {
    Wording wording = {KIND_CRASH, "invalid use of memory", ""};
    for (size_t i = 0; i < COUNT_OF(misuses); i++)
        if (strstr(name, misuses[i].name)) wording = misuses[i].wording;
    Finding finding = {.kind = wording.kind, .place = site_place(site)};
    finding_say(finding.message, "%s", wording.what);
    finding_say(finding.detail, "on rank %d (%s)", probe_rank(), name);
    finding_say(finding.idea, "%s", wording.idea);
    void *address = __asan_get_report_address();
    if (address && relate_if_on_device(address, &finding)) report_device_pointer(&finding, "released");
    if (address) shadow_object((uintptr_t)address, &finding);
    probe_fatal(&finding);
}

static void on_report(const char *text) {
    (void)text;
    Site site = site_unwound();
    size_t size = __asan_get_report_access_size();
    uintptr_t address = (uintptr_t)__asan_get_report_address();
    bool writes = __asan_get_report_access_type();
    if (!size) report_misuse(__asan_get_report_description(), &site);
    unwritten_release((const void *)address, shadow_survey(address, size).valid);
    /* The address is the first marked byte, which is the start of the access only inside a granule. */
    if (address % GRANULE == 0) size = 1;
    size_t valid = shadow_survey(address, size).valid;
    if (valid < size && (writes || !sanitizer_trusts_caller))
        report_invalid_access(address + valid, writes, &site);
    if (!sanitizer_trusts_caller && !called_through("libmpi"))
        loan_check_access((const void *)address, size, writes, &site);
}

_Thread_local int sanitizer_trusts_caller;

static void on_death(void) {
    Site site = site_unwound();
    Finding finding = {.kind = KIND_CRASH, .place = site_place(&site)};
    finding_say(finding.message, "the program ran out of memory, or damaged the heap");
    finding_say(finding.detail, "rank %d could not go on", probe_rank());
    probe_fatal(&finding);
}

__attribute__((constructor)) static void take_over_reports(void) {
    __asan_set_error_report_callback(on_report);
    __sanitizer_set_death_callback(on_death);
    sanitizer_silence();
}
