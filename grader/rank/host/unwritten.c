#include "rank/host/unwritten.h"

#include "rank/host/probe.h"
#include "rank/host/shadow.h"
#include "rank/host/source_names.h"
#include "rank/host/unset.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_WATCHED = 64, WORD = 4, LOOK_AHEAD = 4096, WIDEST_NUMBER = 8 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Unwritten watched[MOST_WATCHED]; /* the latest ones */
static atomic_size_t watch_count;

bool unwritten_exists(void) { return watch_count > 0; }

void unwritten_watch(const Unwritten *unwritten) {
    pthread_mutex_lock(&lock);
    watched[watch_count++ % MOST_WATCHED] = *unwritten;
    shadow_mark((uintptr_t)unwritten->start, (uintptr_t)unwritten->start + unwritten->size, MARK_UNWRITTEN);
    pthread_mutex_unlock(&lock);
}

static bool find_watched(uintptr_t address, Unwritten *found) {
    bool holds = false;
    pthread_mutex_lock(&lock);
    for (size_t age = 1; age <= watch_count && age <= MOST_WATCHED && !holds; age++) {
        const Unwritten *one = &watched[(watch_count - age) % MOST_WATCHED];
        holds = address - (uintptr_t)one->start < one->size;
        if (holds) *found = *one;
    }
    pthread_mutex_unlock(&lock);
    return holds;
}

static bool holds_pattern(uintptr_t start, uintptr_t end) {
    for (uintptr_t at = start; at < end; at++)
        if (*(const uint8_t *)at != (uint8_t)(UNSET_MEMORY_WORD >> 8 * (at % WORD))) return false;
    return true;
}

static bool granule_has_pattern(uintptr_t granule) {
    return holds_pattern(granule, granule + WORD) || holds_pattern(granule + WORD, granule + GRANULE);
}

void unwritten_release(const void *start, size_t size) {
    if (unwritten_exists()) shadow_unmark((uintptr_t)start, (uintptr_t)start + size, MARK_UNWRITTEN);
}

/* What a kernel or a library has written since. The rest of the run will be read next, so it goes now too. */
static void release_written(uintptr_t address) {
    uintptr_t first = address / GRANULE * GRANULE, end = first;
    while (end < first + LOOK_AHEAD && shadow_survey(end, 1).mark == MARK_UNWRITTEN &&
           !granule_has_pattern(end))
        end += GRANULE;
    shadow_unmark(first, end, MARK_UNWRITTEN);
}

static void describe(const Unwritten *unwritten, uintptr_t address, Finding *finding) {
    finding->kind = KIND_UNINITIALIZED;
    unwritten->describe(unwritten, unwritten->offset + (address - (uintptr_t)unwritten->start), finding);
}

/* A read inside a library's header, or of a whole struct, is as a rule only a copy. */
static void report_read(const Unwritten *unwritten, uintptr_t address, void *return_address) {
    Site reader = site_of(&return_address, 1);
    if (file_owner(site_place(&reader).file) == OWNER_SYSTEM) return;
    Finding finding = {.place = site_caller()};
    if (file_owner(finding.place.file) != OWNER_STUDENT || line_copies_element(finding.place)) return;
    describe(unwritten, address, &finding);
    probe_report_as(probe_in_case() || unwritten->may_be_harmless ? EVENT_CLUE : EVENT_FINDING, &finding);
}

void unwritten_accessed(const void *start, size_t size, bool writes, void *return_address) {
    static _Thread_local void *judged; /* a loop over the whole range is judged once */
    uintptr_t address = (uintptr_t)start, word = address / WORD * WORD;
    Unwritten unwritten;
    if (writes)
        unwritten_release(start, size);
    else if (size > WIDEST_NUMBER ||
             !holds_pattern(word, address + size > word + WORD ? address + size : word + WORD))
        release_written(address);
    else if (return_address && return_address != judged && find_watched(address, &unwritten))
        report_read(&unwritten, address, judged = return_address);
}

void unwritten_forget(const void *start) {
    pthread_mutex_lock(&lock);
    for (Unwritten *one = watched; one < watched + MOST_WATCHED; one++)
        if (one->start == start) one->size = 0;
    pthread_mutex_unlock(&lock);
}

void unwritten_mark_again(uintptr_t start, uintptr_t end) {
    if (!unwritten_exists()) return;
    pthread_mutex_lock(&lock);
    for (const Unwritten *one = watched; one < watched + MOST_WATCHED; one++) {
        uintptr_t from = (uintptr_t)one->start, to = from + one->size;
        for (uintptr_t at = (from > start ? from : start) / GRANULE * GRANULE; at < to && at < end;
             at += GRANULE)
            if (granule_has_pattern(at)) shadow_mark(at, at + 1, MARK_UNWRITTEN);
    }
    pthread_mutex_unlock(&lock);
}

void unwritten_relate(const void *value, Finding *finding) {
    Unwritten unwritten;
    if (!find_watched((uintptr_t)value, &unwritten)) return;
    Finding cause = {0};
    describe(&unwritten, (uintptr_t)value, &cause);
    finding_relate(finding, (Place){0}, "%s", cause.detail);
    finding_copy_notes(finding, &cause);
}
