/* Reads and marks the sanitizer's shadow memory directly. Its own poisoning calls forget what a granule held
 * before, and cannot tell a loan from a redzone. */
#include "rank/host/shadow.h"

#include "rank/host/loan.h"
#include "rank/host/pointer.h"
#include "rank/host/source_names.h"
#include "rank/host/unset.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <string.h>

enum { HELD_BITS = GRANULE - 1, WORD = sizeof(uint64_t), NULL_PAGE = 4096, WIDEST_REDZONE = 2048 };
enum { SHADOW_FREED = 0xFD, SHADOW_RETURNED = 0xF5, SHADOW_OUT_OF_SCOPE = 0xF8 };

static const uint64_t EVERY_BYTE = 0x0101010101010101U;
static const uintptr_t LARGEST_MAPPING = (uintptr_t)1 << 33U; /* of the program's own */

static uint8_t *shadow_of(uintptr_t address) {
    static size_t scale, offset;
    if (!offset) __asan_get_shadow_mapping(&scale, &offset);
    return (uint8_t *)(address / GRANULE + offset);
}

uintptr_t shadow_subject(uintptr_t shadow) {
    uintptr_t low = (uintptr_t)shadow_of(0);
    return shadow >= low && shadow - low <= UINTPTR_MAX / GRANULE ? (shadow - low) * GRANULE : 0;
}

/* Each processor puts the shadow of low memory in another place. The rest is known by its size. */
bool shadow_is_mapping(uintptr_t start, uintptr_t end) {
    uintptr_t low = (uintptr_t)shadow_of(0), low_end = (uintptr_t)shadow_of(low);
    return end - start > LARGEST_MAPPING || (start < low_end && end > low);
}

static bool is_live(unsigned byte) {
    unsigned mark = byte & ~(unsigned)HELD_BITS;
    return mark == MARK_NONE || mark == MARK_UNWRITTEN || mark == MARK_READ_ONLY || mark == MARK_NO_ACCESS;
}

static ShadowMark stricter(unsigned byte, ShadowMark mark) {
    ShadowMark present = (ShadowMark)(byte & ~(unsigned)HELD_BITS);
    bool stays =
        present == MARK_NO_ACCESS || mark == MARK_NONE || (mark == MARK_UNWRITTEN && present != MARK_NONE);
    return stays ? present : mark;
}

typedef uint64_t __attribute__((may_alias)) ShadowWord;

/* Whether a whole word of shadow from here describes full granules that are all alike. */
static bool is_uniform(const uint8_t *shadow, const uint8_t *last) {
    return (uintptr_t)shadow % WORD == 0 && last - shadow >= WORD && !(*shadow & HELD_BITS) &&
           *(const ShadowWord *)shadow == *shadow * EVERY_BYTE;
}

void shadow_mark(uintptr_t start, uintptr_t end, ShadowMark mark) {
    if (start >= end) return;
    for (uint8_t *shadow = shadow_of(start), *last = shadow_of(end - 1); shadow <= last; shadow++) {
        if (!is_live(*shadow)) continue;
        unsigned marked = (mark == MARK_NONE ? mark : stricter(*shadow, mark)) | (*shadow & HELD_BITS);
        if (is_uniform(shadow, last)) {
            *(ShadowWord *)shadow = marked * EVERY_BYTE;
            shadow += WORD - 1;
        } else {
            *shadow = (uint8_t)marked;
        }
    }
}

void shadow_unmark(uintptr_t start, uintptr_t end, ShadowMark mark) {
    if (start >= end) return;
    for (uint8_t *shadow = shadow_of(start), *last = shadow_of(end - 1); shadow <= last; shadow++)
        if ((*shadow & ~(unsigned)HELD_BITS) == mark) *shadow &= HELD_BITS;
}

Survey shadow_survey(uintptr_t start, size_t size) {
    Survey survey = {size, MARK_NONE};
    if (!size) return survey;
    uintptr_t end = size > UINTPTR_MAX - start ? UINTPTR_MAX : start + size;
    const uint8_t *first = shadow_of(start), *last = shadow_of(end - 1);
    for (const uint8_t *shadow = first; shadow <= last; shadow++) {
        bool live = is_live(*shadow);
        if (live) survey.mark = stricter(*shadow, survey.mark);
        if (!live || *shadow & HELD_BITS) {
            uintptr_t granule = (start / GRANULE + (size_t)(shadow - first)) * GRANULE;
            uintptr_t limit = granule + (live ? *shadow & HELD_BITS : 0);
            if (limit < end) survey.valid = limit > start ? limit - start : 0;
            break;
        }
        if (is_uniform(shadow, last)) shadow += WORD - 1;
    }
    return survey;
}

Fate shadow_fate(uintptr_t address) {
    uint8_t byte = *shadow_of(address);
    if (byte == SHADOW_FREED) return FATE_FREED;
    if (byte == SHADOW_RETURNED) return FATE_RETURNED;
    return byte == SHADOW_OUT_OF_SCOPE ? FATE_OUT_OF_SCOPE : FATE_OUTSIDE;
}

static Place heap_place(size_t (*get_stack)(void *, void **, size_t, int *), uintptr_t address) {
    void *calls[SITE_DEPTH];
    int thread = 0;
    size_t count = get_stack((void *)address, calls, SITE_DEPTH, &thread);
    for (size_t i = 0; i < count; i++) calls[i] = (char *)calls[i] + 1;
    Site site = site_of(calls, count);
    return site_place(&site);
}

static HostObject locate(uintptr_t address, bool *on_heap) {
    HostObject object = {0};
    char name[64] = "";
    void *start = NULL;
    const char *region = __asan_locate_address((void *)address, name, sizeof name, &start, &object.size);
    object.start = (uintptr_t)start;
    *on_heap = strcmp(region, "heap") == 0;
    if (*on_heap)
        snprintf(object.name, sizeof object.name, "a heap block");
    else if (start && name[0] && !strchr("<*", name[0]))
        snprintf(object.name, sizeof object.name, "the variable '%s'", name);
    else if (start && name[0])
        snprintf(object.name, sizeof object.name, "an unnamed object");
    return object;
}

HostObject shadow_object(uintptr_t address, Finding *finding) {
    bool on_heap = false;
    HostObject object = locate(address, &on_heap);
    /* Between two variables the sanitizer names the later one, even where the earlier is nearer. */
    for (size_t back = 1; !on_heap && address + back <= object.start && back < WIDEST_REDZONE; back++)
        if (shadow_survey(address - back, 1).valid) return locate(address - back, &on_heap);
    if (!on_heap) return object;
    Place freed = heap_place(__asan_get_free_stack, object.start);
    Place allocated = heap_place(__asan_get_alloc_stack, object.start);
    Phrase name = name_set_at(allocated);
    if (name.text[0]) snprintf(object.name, sizeof object.name, "the array '%.60s'", name.text);
    if (freed.file) finding_relate(finding, freed, "the block was freed here");
    if (allocated.file)
        finding_relate(finding, allocated, "the block of %zu bytes was allocated here", object.size);
    return object;
}

bool is_local_variable(const void *address) {
    return strcmp(__asan_locate_address((void *)address, NULL, 0, NULL, NULL), "stack") == 0;
}

size_t host_bytes_valid(const void *start, size_t size, Finding *finding) {
    uintptr_t address = (uintptr_t)start;
    if (size && is_unset_pointer(address)) finding_relate(finding, (Place){0}, "the pointer was never set");
    if (size && address < NULL_PAGE) relate_failed_allocation(finding);
    if (address < NULL_PAGE || is_unset_pointer(address)) {
        if (size) finding->kind = KIND_INVALID_POINTER;
        return 0;
    }
    size_t valid = shadow_survey(address, size).valid;
    if (valid == size) return size;
    finding->kind = valid || shadow_fate(address) == FATE_OUTSIDE ? KIND_OUT_OF_BOUNDS : KIND_INVALID_POINTER;
    shadow_object(address, finding);
    return valid;
}
