#include "rank/sim/checks/origins.h"

#include "base/phrase.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/byte_states.h"
#include "rank/sim/checks/history.h"
#include "rank/sim/checks/wording.h"
#include "rank/sim/machine/matrix.h"

enum { STATE_SLOTS = (UINT8_MAX + 1 - FIRST_ORIGIN_STATE) / 2 };

typedef enum { IN_MEMORY, IN_REGISTER, IN_SHUFFLE, IN_FLIGHT } Source;

/* There is one for each instruction, telling of the first time in its latest launch. */
struct Origin {
    const Instruction *instruction;
    uint64_t launch_tick, reported_tick;
    Source source;
    Place place;
    Phrase detail;
    const Region *region;
    unsigned slot;
    GpuThread thread;
};

static Map origins;
static Origin *slots[STATE_SLOTS];

/* Returns whether the origin is new to this launch, and so wants its detail. */
static bool find_origin(const Path *path, unsigned lane, Source source, Origin **found) {
    MapValue *known = map_slot(&origins, (uintptr_t)path->next + source);
    if (!known->pointer) known->pointer = allocate(1, sizeof(Origin));
    Origin *origin = *found = known->pointer;
    if (origin->launch_tick == work_of(path)->ticket.tick) return false;
    origin->instruction = path->next;
    origin->launch_tick = work_of(path)->ticket.tick;
    origin->source = source;
    origin->place = place_of_path(path);
    origin->thread = gpu_thread(path, lane, NO_OFFSET);
    return true;
}

Origin *origin_in_memory(const Access *access, unsigned lane) {
    Origin *origin = NULL;
    if (!find_origin(access->path, lane, IN_MEMORY, &origin)) return origin;
    const Region *region = origin->region = access->region;
    origin->thread = gpu_thread(access->path, lane, access->offsets[lane] - lane * region->lane_stride);
    origin->detail =
        phrase("%s read %s", name_lane(access->path->warp, lane).text,
               name_element(region, access->offsets[lane] - lane * region->lane_stride, access->size).text);
    return origin;
}

Origin *origin_in_register(const Path *path, unsigned lane) {
    Origin *origin = NULL;
    if (find_origin(path, lane, IN_REGISTER, &origin))
        origin->detail = phrase("%s got here without setting it", name_lane(path->warp, lane).text);
    return origin;
}

Origin *origin_in_flight(const Access *access) {
    Origin *origin = NULL;
    unsigned lane = first_lane(access->lanes);
    if (find_origin(access->path, lane, IN_FLIGHT, &origin))
        origin->detail = phrase("%s started a copy into %s", name_lane(access->path->warp, lane).text,
                                name_region(access->region).text);
    return origin;
}

Origin *origin_in_shuffle(const Path *path, unsigned lane, unsigned absent_lane) {
    Origin *origin = NULL;
    Mask absent = lane_bit(absent_lane);
    if (find_origin(path, lane, IN_SHUFFLE, &origin))
        origin->detail = phrase("%s read lane %u, which %s", name_lane(path->warp, lane).text, absent_lane,
                                !(path->warp->present & absent) ? "is beyond the end of the block"
                                : !(path->awaited & absent)     ? "the mask leaves out"
                                                                : "has exited");
    return origin;
}

/* With more origins in memory than there are slots, the oldest slot is reused: the wrong one may then be
 * named. */
uint8_t origin_to_state(Origin *origin, bool computed) {
    static unsigned taken;
    if (slots[origin->slot] != origin) {
        origin->slot = taken++ % STATE_SLOTS;
        slots[origin->slot] = origin;
    }
    return (uint8_t)(FIRST_ORIGIN_STATE + 2 * origin->slot + computed);
}

Origin *origin_of_state(uint8_t state) { return slots[(state - FIRST_ORIGIN_STATE) / 2]; }

bool origin_was_reported(const Origin *origin) { return origin->reported_tick == origin->launch_tick; }

static void explain_memory(Finding *finding, const Region *region) {
    finding_say(finding->message, "read of %s that was never written", name_space(region));
    const RegionHistory *history = region->notes.history;
    if (history && history->has_unset_upload) {
        finding_relate(finding, site_place(&history->unset_upload),
                       "this copy filled it from host memory that was never set");
        finding_say(finding->idea, "A copy moves whatever is there. A variable, and memory from malloc or "
                                   "new, hold garbage until they are set.");
        return;
    }
    if (region->kind != MEMORY_DEVICE) {
        finding_say(finding->idea, "CUDA does not promise that new managed or pinned memory holds zeros, "
                                   "though it often does. Set it before it is read.");
        return;
    }
    uint32_t written = region->space == PTX_GLOBAL && region->notes.byte_states
                           ? region->notes.byte_states->defined_prefix
                           : 0;
    if (written > 0) {
        finding_say(finding->idea,
                    "The first %u bytes of this array were written, and the next were not. Whatever was "
                    "meant to fill it stopped short, or the read goes too far.",
                    written);
        return;
    }
    finding_say(finding->idea, "%s",
                region->space == PTX_GLOBAL
                    ? "New device memory is not zeroed: it holds whatever was there before."
                : region->space == PTX_SHARED
                    ? "Each block's shared memory starts with garbage in it. Every element that "
                      "is read must first be written, by some thread of that block."
                    : "A local array holds garbage until its elements are set.");
}

void origin_note_factor(const Origin *origin, Place product) {
    if (origin->source != IN_MEMORY) return;
    Finding clue = {.kind = KIND_UNINITIALIZED, .place = origin->place};
    finding_say(clue.message, "a fragment is loaded from memory that was never written");
    finding_say(clue.detail, "%s", origin->detail.text);
    finding_relate(&clue, product, "the fragment then goes into this product");
    finding_say(
        clue.idea,
        "The tensor cores multiply whole tiles. Where a matrix ends inside one, the rest must hold zeros.");
    probe_report_as(EVENT_CLUE, &clue);
}

void origin_report(PendingFindings *findings, Origin *origin, Place used_at, const char *use) {
    origin->reported_tick = origin->launch_tick;
    Finding finding = {.kind = KIND_UNINITIALIZED, .place = origin->place};
    finding_say(finding.detail, "%s", origin->detail.text);
    finding_relate(&finding, used_at, "the value then %s", use);
    finding_add_thread(&finding, origin->thread);
    if (origin->source == IN_MEMORY) {
        explain_memory(&finding, origin->region);
        relate_region(&finding, origin->region);
    } else if (origin->source == IN_FLIGHT) {
        finding.kind = KIND_RACE;
        finding_say(finding.message,
                    "shared memory is read before an asynchronous copy into it has been waited for");
        finding_say(finding.idea,
                    "An asynchronous copy only starts. Its bytes are there once the thread that started it "
                    "has committed it and waited for it. Other threads then need a barrier too.");
    } else if (origin->source == IN_REGISTER && is_part_of_matrix_instruction(origin->instruction)) {
        finding_say(finding.message, "use of a fragment that was never set");
        finding_say(finding.idea, "A product is added to what its accumulator holds, so fill that first. "
                                  "Each factor must be loaded first.");
    } else if (origin->source == IN_REGISTER) {
        finding_say(finding.message, "use of a variable that was never set");
        finding_say(finding.idea, "A variable needs a value on every path that leads to its use.");
    } else {
        finding.kind = KIND_DIVERGENT_SYNC;
        finding_say(finding.message, "a shuffle reads a lane that takes no part in it");
        finding_say(finding.idea,
                    "A shuffle has a value to give only from a lane that is named in the mask and makes "
                    "the same call. From any other it gives garbage.");
    }
    pending_add(findings, &finding, origin->source == IN_MEMORY ? origin->instruction : NULL);
}
