#include "rank/sim/checks/handoffs.h"

#include "rank/host/probe.h"
#include "rank/sim/checks/register_uses.h"
#include "rank/sim/checks/wording.h"

#include <stdlib.h>
#include <string.h>

enum { KNOWN_CHANNELS = 8, RECENT_POLLS = 4, MOST_COVERS = 1 << 19, MOST_CHANNELS = 1 << 17 };
enum { BLOCK_SCOPE, DEVICE_SCOPE, SCOPES };
/* A channel covers single threads, whole warps and whole blocks, numbered in one range. */
enum { FIRST_WARP_PARTY = MOST_THREADS, BLOCK_PARTY = FIRST_WARP_PARTY + MOST_WARPS, PARTY_BITS = 11 };

typedef struct {
    uint32_t channel; /* from 1 */
    Time read_at;
    Time usable_at; /* lags after taking a lock, until a fence: a plain read may still get a stale cached
                       value */
} Acquired;

typedef struct {
    Acquired channels[KNOWN_CHANNELS];
    Time horizon; /* of channels that no longer fit: everything older counts as acquired */
} Knowledge;

/* By scope: the latest fence of any member, and how much of the members' past a release now covers. */
typedef struct {
    Time fenced[SCOPES], covered[SCOPES];
    Knowledge knowledge;
} Group;

typedef struct {
    uint64_t address;
    Time time;
} Poll;

typedef struct BlockHandoffs {
    Time block_start;
    Group block, warps[MOST_WARPS];
    Poll polls[RECENT_POLLS]; /* addresses whose value the block has looked at */
    uint32_t poll_count;
    Time released_in_block; /* the latest past that a member has released to the block alone */
    Time fenced[MOST_THREADS][SCOPES];
} BlockHandoffs;

typedef struct LaunchHandoffs {
    Map channel_numbers, covers;
    LIST(Knowledge) inherited; /* by channel: what its releasers knew */
    Time forgotten_before;
    bool told_of_lock;
} LaunchHandoffs;

static void forget_channels(LaunchHandoffs *channels) {
    map_free(&channels->channel_numbers);
    map_free(&channels->covers);
    free(channels->inherited.items);
    *channels = (LaunchHandoffs){0};
}

void handoffs_launch_begin(Launch *launch) { launch->notes.handoffs = allocate(1, sizeof(LaunchHandoffs)); }

void handoffs_launch_end(Launch *launch) {
    forget_channels(launch->notes.handoffs);
    free(launch->notes.handoffs);
}

static BlockHandoffs *existing(const Block *block) {
    BlockHandoffs *handoffs = block_order(block)->handoffs;
    return handoffs && handoffs->block_start == block_order(block)->start ? handoffs : NULL;
}

static BlockHandoffs *handoffs_of(const Block *block) {
    BlockOrder *order = block_order(block);
    if (existing(block)) return order->handoffs;
    if (!order->handoffs) order->handoffs = allocate(1, sizeof(BlockHandoffs));
    memset(order->handoffs, 0,
           offsetof(BlockHandoffs, fenced)); /* older fences cover nothing of this block */
    order->handoffs->block_start = order->start;
    return order->handoffs;
}

static void learn(Knowledge *knowledge, Acquired news) {
    Acquired *slot = knowledge->channels;
    for (Acquired *known = slot;
         known < knowledge->channels + KNOWN_CHANNELS && slot->channel != news.channel; known++)
        if (known->channel == news.channel || known->read_at < slot->read_at) slot = known;
    if (slot->channel != news.channel) {
        raise_to(&knowledge->horizon, slot->read_at);
        *slot = news;
    }
    raise_to(&slot->read_at, news.read_at);
    raise_to(&slot->usable_at, news.usable_at);
}

static void learn_all(Knowledge *knowledge, const Knowledge *other) {
    raise_to(&knowledge->horizon, other->horizon);
    for (const Acquired *news = other->channels; news < other->channels + KNOWN_CHANNELS; news++)
        if (news->channel) learn(knowledge, (Acquired){news->channel, news->read_at, news->read_at});
}

static void fence(const Warp *warp, Mask lanes, const Mode *mode) {
    BlockHandoffs *handoffs = handoffs_of(warp->block);
    const BlockOrder *order = block_order(warp->block);
    Group *group = &handoffs->warps[warp->index];
    order_now++;
    for (unsigned scope = 0; scope <= (mode_has(mode, MOD(CTA)) ? BLOCK_SCOPE : DEVICE_SCOPE); scope++) {
        FOR_LANES(lane, lanes) handoffs->fenced[thread_index(warp, lane)][scope] = order_now;
        group->fenced[scope] = handoffs->block.fenced[scope] = order_now;
        raise_to(&group->covered[scope], order->warps[warp->index].last_sync);
        raise_to(&handoffs->block.covered[scope], order->barrier);
    }
    /* A device-wide fence also passes on what the warp has learned from others of its block. */
    if (!mode_has(mode, MOD(CTA)) && group->knowledge.channels[0].channel)
        raise_to(&handoffs->block.covered[DEVICE_SCOPE], handoffs->released_in_block);
    for (unsigned i = 0; i < KNOWN_CHANNELS && !mode_has(mode, MOD(CTA)); i++)
        group->knowledge.channels[i].usable_at = group->knowledge.channels[i].read_at;
}

void handoffs_fence(const Path *path, Mask lanes) { fence(path->warp, lanes, &path->next->mode); }

/* After a sync, any member may release what another has fenced. */
static void pool_fences(Group *group) {
    for (unsigned scope = 0; scope < SCOPES; scope++) raise_to(&group->covered[scope], group->fenced[scope]);
}

void handoffs_meeting(const Warp *warp) {
    if (existing(warp->block)) pool_fences(&existing(warp->block)->warps[warp->index]);
}

void handoffs_barrier(const Block *block) {
    BlockHandoffs *handoffs = existing(block);
    if (!handoffs) return;
    pool_fences(&handoffs->block);
    for (uint32_t i = 0; i < block->warp_count && block->launch->notes.handoffs->inherited.count; i++)
        learn_all(&handoffs->block.knowledge, &handoffs->warps[i].knowledge);
}

static uint64_t channel_key(const Access *access, unsigned lane) {
    uint64_t address = access->region->address + access->offsets[lane];
    if (access->region->space != PTX_SHARED) return address;
    return (uint64_t)1 << 63 | (access->path->warp->block->index & 0x3fffffff) << 32 | (uint32_t)address;
}

static uint64_t cover_key(uint32_t channel, unsigned scope, uint64_t block, uint32_t party) {
    return (((uint64_t)channel * SCOPES + scope) << 32 | (uint32_t)block) << PARTY_BITS | party;
}

static void release(const Access *access, BlockHandoffs *handoffs, unsigned lane) {
    const Warp *warp = access->path->warp;
    LaunchHandoffs *channels = access->launch->notes.handoffs;
    const Group *group = &handoffs->warps[warp->index];
    const uint32_t parties[] = {thread_index(warp, lane), FIRST_WARP_PARTY + warp->index, BLOCK_PARTY};
    const Time *const until[] = {handoffs->fenced[parties[0]], group->covered, handoffs->block.covered};
    uint32_t channel = 0;
    for (unsigned i = 0; i < COUNT_OF(parties); i++) {
        for (unsigned scope = 0; scope < SCOPES; scope++) {
            Time time = until[i][scope];
            if (time <= handoffs->block_start || (scope == BLOCK_SCOPE && time == until[i][DEVICE_SCOPE]))
                continue;
            MapValue *number = map_slot(&channels->channel_numbers, channel_key(access, lane));
            if (!number->number) {
                LIST_ADD(channels->inherited, (Knowledge){0});
                number->number = channels->inherited.count;
            }
            channel = (uint32_t)number->number;
            if (scope == BLOCK_SCOPE) raise_to(&handoffs->released_in_block, time);
            raise_to(&map_slot(&channels->covers, cover_key(channel, scope, warp->block->index, parties[i]))
                          ->number,
                     time);
        }
    }
    if (!channel) return;
    learn_all(&channels->inherited.items[channel - 1], &group->knowledge);
    learn_all(&channels->inherited.items[channel - 1], &handoffs->block.knowledge);
}

/* A ticket counter or a flag needs no fence on the reading side: the CUDA Programming Guide's example has
 * none. */
static void acquire(const Access *access, BlockHandoffs *handoffs) {
    const Mode *mode = &access->instruction->mode;
    LaunchHandoffs *channels = access->launch->notes.handoffs;
    bool takes_lock = mode_has(mode, MOD(CAS) | MOD(EXCH)) && !mode_has(mode, MOD(ACQUIRE) | MOD(ACQ_REL));
    Knowledge *knowledge = &handoffs->warps[access->path->warp->index].knowledge;
    handoffs->polls[handoffs->poll_count++ % RECENT_POLLS] =
        (Poll){channel_key(access, first_lane(access->lanes)), ++order_now};
    uint32_t previous = 0;
    FOR_LANES(lane, channels->inherited.count ? access->lanes : 0) {
        uint32_t channel = (uint32_t)map_get(&channels->channel_numbers, channel_key(access, lane)).number;
        if (!channel || channel == previous) continue;
        previous = channel;
        if (mode_has(mode, MOD(CAS) | MOD(EXCH)) && !channels->told_of_lock) {
            channels->told_of_lock = true;
            probe_choice((OrderChoice){place_of_path(access->path), LOCK_CHOICE, false, 0});
        }
        Knowledge others = channels->inherited.items[channel - 1];
        for (unsigned i = 0; i < KNOWN_CHANNELS; i++)
            if (others.channels[i].channel == channel) others.channels[i].channel = 0;
        learn_all(knowledge, &others);
        learn(knowledge, (Acquired){channel, order_now, takes_lock ? 0 : order_now});
    }
}

static bool result_is_used(const Access *access) {
    const Instruction *instruction = access->instruction;
    const uint8_t *uses = register_uses(access->path->frame->function)->uses;
    return access->op == OP_LOAD || (instruction->mode.results && uses[instruction->results[0].reg]);
}

void handoffs_access(const Access *access) {
    const Warp *warp = access->path->warp;
    LaunchHandoffs *channels = access->launch->notes.handoffs;
    const Mode *mode = &access->instruction->mode;
    if (channels->covers.count > MOST_COVERS || channels->inherited.count > MOST_CHANNELS) {
        forget_channels(channels);
        channels->forgotten_before = ++order_now;
    }
    if (access->op != OP_LOAD) {
        if (mode_has(mode, MOD(RELEASE) | MOD(ACQ_REL))) fence(warp, access->lanes, mode);
        BlockHandoffs *handoffs = existing(warp->block);
        FOR_LANES(lane, handoffs && handoffs->block.fenced[BLOCK_SCOPE] ? access->lanes : 0)
        release(access, handoffs, lane);
    }
    if (access->op != OP_STORE && result_is_used(access)) acquire(access, handoffs_of(warp->block));
}

static bool covered(const LaunchHandoffs *channels, uint32_t channel, Stamp earlier, uint64_t block,
                    bool same_block) {
    const uint32_t parties[] = {stamp_thread(earlier), FIRST_WARP_PARTY + stamp_thread(earlier) / LANES,
                                BLOCK_PARTY};
    for (unsigned i = 0; i < COUNT_OF(parties); i++)
        for (unsigned scope = same_block ? BLOCK_SCOPE : DEVICE_SCOPE; scope < SCOPES; scope++)
            if (stamp_time(earlier) <
                map_get(&channels->covers, cover_key(channel, scope, block, parties[i])).number)
                return true;
    return false;
}

/* Strong accesses to one address take effect in one order, so one that a thread has seen is over: the last
 * block may reset its ticket counter with a plain store. */
static bool seen_by_polling(const BlockHandoffs *handoffs, Stamp earlier, uint64_t address) {
    if (stamp_kind(earlier) < STRONG_WRITE) return false;
    for (unsigned i = 0; i < RECENT_POLLS; i++)
        if (handoffs->polls[i].address == address && stamp_time(earlier) < handoffs->polls[i].time)
            return true;
    return false;
}

bool handoffs_precede(Stamp earlier, uint64_t earlier_block, const Access *access, unsigned lane,
                      AccessKind kind) {
    const Warp *warp = access->path->warp;
    LaunchHandoffs *channels = access->launch->notes.handoffs;
    const BlockHandoffs *handoffs = existing(warp->block);
    Time time = stamp_time(earlier);
    if (!handoffs) return false;
    if (time < channels->forgotten_before || seen_by_polling(handoffs, earlier, channel_key(access, lane)))
        return true;
    bool same_block = earlier_block == warp->block->index, may_be_stale = kind == PLAIN_READ && !same_block;
    const Knowledge *const sources[] = {&handoffs->warps[warp->index].knowledge, &handoffs->block.knowledge};
    for (unsigned i = 0; i < COUNT_OF(sources); i++) {
        if (time < sources[i]->horizon) return true;
        for (const Acquired *known = sources[i]->channels; known < sources[i]->channels + KNOWN_CHANNELS;
             known++)
            if (time < (may_be_stale ? known->usable_at : known->read_at) &&
                covered(channels, known->channel, earlier, earlier_block, same_block))
                return true;
    }
    return false;
}
