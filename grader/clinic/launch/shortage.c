#include "clinic/launch/shortage.h"

#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 16, BLOCK_BYTES = 512, MANY_FILES = 1000 };

Room room_prepare(const char *run_folder, int ranks) {
    static const char blank[NOTICE_BYTES];
    heed_advice(room_to_run(ranks));
    heed_advice(room_for_sanitizer());
    Room room = {.notice = format_text("%s/" NOTICE_FILE, run_folder),
                 .temporary = scratch_folder("tmp"),
                 .shared_memory = scratch_folder("shm"),
                 .free_before = free_bytes(run_folder)};
    write_file(room.notice, blank, sizeof blank);
    chmod(room.notice, 0666); /* the ranks may be another user's */
    return room;
}

static struct { int64_t bytes, files; } hoard;

static int count_file(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)path, (void)walk;
    if (type != FTW_NS) hoard.bytes += (int64_t)status->st_blocks * BLOCK_BYTES;
    hoard.files++;
    return 0;
}

bool room_clear(const Room *room, Trace *trace) {
    const char *folders[] = {room->temporary, room->shared_memory};
    bool full = room_to_build().trouble != NULL;
    hoard.bytes = hoard.files = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        nftw(folders[i], count_file, OPEN_FOLDERS, FTW_PHYS);
        remove_tree(folders[i]);
    }
    bool cured = full && !room_to_build().trouble;
    if (!cured || (hoard.bytes < room->free_before / 2 && hoard.files < MANY_FILES)) return false;
    Finding finding = {.kind = KIND_CRASH};
    finding_say(finding.message, "the program filled the disk with %d MiB of temporary files",
                (int)(hoard.bytes >> 20));
    finding_say(finding.idea, "Look for a write to a file in a loop that never ends.");
    trace_add(trace, 0, &finding, STANDING_CAUSE);
    return true;
}

/* MPI fails for want of shared memory just as it does for a wrong argument, and a rank that dies of it may
 * leave no line. Every other finding stands, however full the disk is. */
static bool may_come_from_shortage(const Finding *finding) {
    return finding->kind == KIND_MPI_ERROR || (finding->kind == KIND_CRASH && !finding->place.line);
}

static bool fell_in_given_code(const Finding *finding) {
    return (finding->kind == KIND_MPI_ERROR || finding->kind == KIND_CRASH) && finding->place.file &&
           path_within(finding->place.file, kit_path("common"));
}

void refuse_shortage(const Room *room, const Trace *trace, bool mpi_gave_up) {
    const char *notice = read_file(room->notice, NULL);
    if (notice && *notice) {
        heed_advice(room_complaint(notice));
        fail_machine("a rank could not write down what it found, which is no fault of your program: %s",
                     notice);
    }
    Findings findings = {0};
    trace_findings(trace, EVERY_CASE, &findings);
    if (trace_first(trace, EVENT_UNSUPPORTED) || trace_first(trace, EVENT_MACHINE_TROUBLE) ||
        (findings.count > 0 && may_come_from_shortage(&findings.items[0])))
        heed_advice(room_to_run(trace->ranks));
    /* What the ranks took is free again by now, so a failure of MPI itself is held to what MPICH 5 needs. */
    if (mpi_gave_up || (findings.count > 0 && fell_in_given_code(&findings.items[0])))
        heed_advice(room_to_spare(trace->ranks));
    free(findings.items);
}
