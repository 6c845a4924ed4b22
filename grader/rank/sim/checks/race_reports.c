#include "rank/sim/checks/race_reports.h"

#include "base/phrase.h"
#include "base/text.h"
#include "rank/sim/checks/wording.h"

static const char between_streams[] = "Work in different streams may run in any order, or at once, unless an "
                                      "event or a synchronize puts one first. The same holds for a graph's "
                                      "nodes, unless one depends on the other.";

static const char beside_mpi[] =
    "MPI knows nothing of CUDA's streams. The host must wait for the GPU's work on a buffer before it hands "
    "the buffer to MPI, and for MPI's request before it queues more such work.";

static const char between_calls[] =
    "Until a request has been waited for, no other call may use its bytes, unless both only read. If these "
    "two were not meant to overlap, check their addresses and counts, and the extent of their datatypes, "
    "which is in bytes.";

static const char *did(AccessKind kind) {
    return kind_reads(kind) ? "read" : kind_stores(kind) ? "wrote" : "atomically updated";
}

static const char *does(const PendingCopy *copy) { return copy->writes ? "writes" : "reads"; }

/* A launch's millions of races come from a few pairs of instructions, and each pair is worded once. */
static bool is_new(const Instruction *earlier, const Access *access) {
    const Instruction *later = access->instruction;
    MapValue *worded = map_slot(&findings_of(access->path)->worded_races,
                                (uint64_t)(earlier ? earlier->site : 0) << 32 | later->site);
    if (worded->number) return false;
    worded->number = true;
    pending_note_race(earlier);
    pending_note_race(later);
    return true;
}

static Finding race_at(const Access *access, unsigned lane, AccessKind kind, const char *between) {
    Finding finding = {
        .kind = KIND_RACE,
        .place = place_of(access->instruction, access->path->frame, &access->path->warp->launch->plan)};
    finding_say(finding.message, "race on %s between %s", name_space(access->region), between);
    finding_say(finding.detail, "%s %s %s", name_lane(access->path->warp, lane).text, did(kind),
                name_element(access->region, access->offsets[lane], access->size).text);
    finding.picture =
        picture_of_memory(name_region(access->region).text, access->region->size / access->size);
    picture_add_arrow(&finding.picture, name_lane(access->path->warp, lane).text, did(kind),
                      access->offsets[lane] / access->size);
    GpuThread thread = gpu_thread(access->path, lane, access->offsets[lane]);
    thread.line = finding.place.line;
    thread.writes = !kind_reads(kind);
    finding_add_thread(&finding, thread);
    return finding;
}

/* The other access is to the element that the picture's first arrow points at. */
static void draw_rival(Finding *finding, const char *who, const char *action) {
    Picture *picture = &finding->picture;
    if (picture->arrow_count > 0) picture_add_arrow(picture, who, action, picture->arrows[0].target);
}

static void relate_stamp(Finding *finding, Stamp stamp, const char *remark) {
    Author author = order_author(stamp);
    Phrase who = name_thread(&author.launch->plan, author.block, stamp_thread(stamp));
    Place place = place_of(stamp_instruction(stamp), NULL, &author.launch->plan);
    finding_add_thread(finding, (GpuThread){author.launch->plan.number, (int64_t)author.block,
                                            (int)stamp_thread(stamp), place.line,
                                            finding->thread_count ? finding->threads[0].offset : NO_OFFSET,
                                            !kind_reads(stamp_kind(stamp))});
    finding_relate(finding, place, "%s %s it here%s", who.text, did(stamp_kind(stamp)), remark);
    draw_rival(finding, who.text, did(stamp_kind(stamp)));
}

static void relate_launch(Finding *finding, const char *name, const Site *site) {
    finding_relate(finding, site_place(site), "%.80s was launched here", name);
}

/* Where one side is atomic or volatile already, the usual advice would mislead. NULL otherwise. */
static const char *idea_for_kinds(AccessKind a, AccessKind b, PtxSpace space, bool other_stream) {
    if (other_stream) return NULL;
    if (a >= ATOMIC && b >= ATOMIC)
        return "An atomic function ending in _block is indivisible only within one block.";
    if ((a >= ATOMIC && kind_reads(b)) || (b >= ATOMIC && kind_reads(a)))
        return "The atomic operation is one step, but the plain read is another, and other threads can "
               "change the value between the two. "
               "To read a total, wait until every update is over, at a barrier or in a later kernel. A test "
               "and then an exchange are two steps: one atomic operation must do both.";
    if (a >= ATOMIC || b >= ATOMIC)
        return "An atomic operation is safe only beside other atomic ones. A plain write, such as the one "
               "that sets a total to 0, must be over before the updates begin.";
    if (space == PTX_GLOBAL && (a == VOLATILE_WRITE || b == VOLATILE_WRITE))
        return "volatile only keeps the compiler from holding a value in a register. It makes no thread "
               "wait, and an update is still a read and then a write, between which another thread's can be "
               "lost.";
    return NULL;
}

void report_race(Stamp earlier, const Access *access, unsigned lane, AccessKind kind) {
    static const struct {
        const char *between, *idea;
    } distances[] = {
        {"threads of one warp",
         "The threads of a warp need not run in step, with or without volatile. If one uses what "
         "another writes, something must make it wait, or the writes must go elsewhere; if several update "
         "one value, each update must be atomic."},
        {"threads of one block",
         "The threads of a block run in any order. If one uses what another writes, or overwrites "
         "what another reads, something must make it wait; if several update one value, each update must be "
         "atomic."},
        {"blocks", "Blocks run in any order, and __syncthreads() holds only within one. So in one launch, no "
                   "block may write what another reads, unless atomically or behind a fence."},
        {"streams", between_streams},
    };
    if (!is_new(stamp_instruction(earlier), access)) return;
    const Warp *warp = access->path->warp;
    Author author = order_author(earlier);
    bool other_stream = author.launch->ticket.tick != work_of(access->path)->ticket.tick;
    unsigned distance = other_stream                         ? 3
                        : author.block != warp->block->index ? 2
                                                             : stamp_thread(earlier) / LANES != warp->index;
    Finding finding = race_at(access, lane, kind, distances[distance].between);
    finding_say(finding.idea, "%s", distances[distance].idea);
    const char *idea = idea_for_kinds(kind, stamp_kind(earlier), access->region->space, other_stream);
    if (idea) finding_say(finding.idea, "%s", idea);
    relate_stamp(&finding, earlier, ", and nothing orders the two");
    if (other_stream) {
        relate_launch(&finding, author.launch->name, &author.launch->plan.site);
        relate_launch(&finding, work_of(access->path)->name, &work_of(access->path)->site);
    }
    pending_add(findings_of(access->path), &finding, NULL);
}

static void blame_mpi(Finding *finding, const char *later, bool later_writes, const char *earlier,
                      bool earlier_writes) {
    finding->kind = KIND_BUFFER_IN_USE;
    finding_say(finding->message, "%.80s %s device memory that %.80s may still be %s", later,
                later_writes ? "writes" : "reads", earlier, earlier_writes ? "writing" : "reading");
    bool both_are_mpi = starts_with(later, "MPI_") && starts_with(earlier, "MPI_");
    finding_say(finding->idea, "%s", both_are_mpi ? between_calls : beside_mpi);
}

static void add_with_copy(PendingFindings *findings, Finding *finding, const PendingCopy *earlier) {
    bool by_mpi = finding->kind == KIND_BUFFER_IN_USE;
    finding_relate(finding, site_place(&earlier->site),
                   by_mpi ? "%s %s it here, and the host has not waited for that"
                          : "%s %s it in another stream, and nothing orders the two",
                   earlier->name, does(earlier));
    draw_rival(finding, earlier->name, does(earlier));
    if (!by_mpi) finding_say(finding->idea, "%s", between_streams);
    pending_add(findings, finding, NULL);
}

static Finding race_at_copy(const PendingCopy *copy, const Region *region) {
    Finding finding = {.kind = KIND_RACE, .place = site_place(&copy->site)};
    finding_say(finding.message, "race on %s between streams", name_space(region));
    finding_say(finding.detail, "%s %s bytes %u to %u of %s", copy->name, does(copy), copy->start,
                copy->end - 1, name_region(region).text);
    finding_say(finding.idea, "%s", between_streams);
    return finding;
}

/* Whether an NCCL call runs before a kernel or after it depends on when the other ranks arrive. So their race
 * is told at the call either way, and a check always leads with the same line. */
static void report_race_with_nccl(const PendingCopy *earlier, const Access *access,
                                  const Finding *at_kernel) {
    Finding finding = race_at_copy(earlier, access->region);
    finding_relate(&finding, at_kernel->place, "%s in another stream, and nothing orders the two",
                   at_kernel->detail);
    finding_add_thread(&finding, at_kernel->threads[0]);
    relate_launch(&finding, work_of(access->path)->name, &work_of(access->path)->site);
    pending_add(findings_of(access->path), &finding, NULL);
}

void report_race_with_copy(const PendingCopy *earlier, const Access *access, unsigned lane, AccessKind kind) {
    if (!is_new(NULL, access)) return;
    Finding finding = race_at(access, lane, kind, "streams");
    if (earlier->by_nccl) {
        report_race_with_nccl(earlier, access, &finding);
        return;
    }
    relate_launch(&finding, work_of(access->path)->name, &work_of(access->path)->site);
    if (earlier->by_mpi) blame_mpi(&finding, "a kernel", !kind_reads(kind), earlier->name, earlier->writes);
    add_with_copy(findings_of(access->path), &finding, earlier);
}

void report_copy_race(PendingFindings *findings, Stamp earlier, const PendingCopy *copy,
                      const Region *region) {
    const LaunchOrder *launch = order_author(earlier).launch;
    Finding finding = race_at_copy(copy, region);
    pending_note_race(stamp_instruction(earlier));
    if (copy->by_mpi)
        blame_mpi(&finding, copy->name, copy->writes, "a kernel", !kind_reads(stamp_kind(earlier)));
    relate_stamp(&finding, earlier,
                 copy->by_mpi ? ", and the host has not waited for that kernel"
                              : " in another stream, and nothing orders the two");
    relate_launch(&finding, launch->name, &launch->plan.site);
    pending_add(findings, &finding, NULL);
}

void report_race_of_copies(PendingFindings *findings, const PendingCopy *earlier, const PendingCopy *copy,
                           const Region *region) {
    Finding finding = race_at_copy(copy, region);
    if (copy->by_mpi || earlier->by_mpi)
        blame_mpi(&finding, copy->name, copy->writes, earlier->name, earlier->writes);
    add_with_copy(findings, &finding, earlier);
}
