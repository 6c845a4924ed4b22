#include "clinic/system/room.h"

#include "base/memory.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The least with which a small program works. A larger one may need more, and then its tools say so. */
enum {
    MIB = 1 << 20,
    LEAST_DISK = 8 * MIB,
    AMPLE_DISK = 64 * MIB,
    LEAST_INODES = 64,
    LEAST_FILE_SIZE = 8 * MIB,
    SHARED_MEMORY_PER_RANK = MIB,
    AMPLE_SHARED_MEMORY_PER_RANK = 4 * MIB,
    LEAST_OPEN_FILES = 48,
    OPEN_FILES_PER_RANK = 6, /* mpiexec holds pipes and a socket for each */
};

/* AddressSanitizer reserves terabytes of addresses as it starts, and a limit counts them all. */
static const rlim_t sanitizer_bytes = (rlim_t)32 << 40;
static const char another_folder[] = "mkdir -p ~/tmp && export TMPDIR=~/tmp";

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static struct rlimit limit_on(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit;
}

int64_t file_size_limit(void) {
    rlim_t limit = limit_on(RLIMIT_FSIZE).rlim_cur;
    return limit > INT64_MAX ? INT64_MAX : (int64_t)limit;
}

static bool is_out_of_inodes(const struct statvfs *disk) {
    return disk->f_files > 0 && disk->f_ffree < LEAST_INODES;
}

/* A file system that gives no totals has no limit to run into. Root may use the reserve. */
int64_t free_bytes(const char *folder) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0) return 0;
    if (is_out_of_inodes(&disk)) return 0;
    if (disk.f_blocks == 0) return INT64_MAX;
    return (int64_t)((geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize);
}

static const char *amount(int64_t bytes) {
    return bytes < MIB ? format_text("%" PRId64 " KiB", bytes >> 10)
                       : format_text("%" PRId64 " MiB", bytes >> 20);
}

static const char *what_is_left(const char *folder) {
    struct statvfs disk;
    if (statvfs(folder, &disk) == 0 && is_out_of_inodes(&disk))
        return format_text("only %ju more files fit there, as `df -i` shows", (uintmax_t)disk.f_ffree);
    return format_text("%s of space is left", amount(free_bytes(folder)));
}

/* A plain `ulimit` lowers the hard limit too, and no shell can raise that again. */
static const char *lift_hard_limit(char option) {
    return format_text("take `ulimit -%c` out of your shell's start-up files and open a new terminal, or ask "
                       "an administrator to raise the limit",
                       option);
}

static const char *lift_limit(int resource, char option) {
    struct rlimit limit = limit_on(resource);
    return limit.rlim_cur < limit.rlim_max ? format_text("ulimit -S -%c hard", option)
                                           : lift_hard_limit(option);
}

Advice temporary_folder_fails(const char *why) {
    return (Advice){format_text("the folder for temporary files, %s (TMPDIR), cannot be used: %s",
                                temporary_folder(), why),
                    another_folder};
}

static Advice disk_is_full(const char *why) {
    return (Advice){
        format_text("the disk is too full for temporary files in %s (TMPDIR): %s", temporary_folder(), why),
        format_text("free some space there, or use another disk: %s", another_folder)};
}

Advice shared_memory_is_short(void) {
    return (Advice){format_text(SHARED_MEMORY " is full or too small for MPI's shared memory: %s. "
                                              "Each rank takes up to 4 MiB, so a lab can need 32 MiB",
                                what_is_left(SHARED_MEMORY)),
                    "remove files of yours from " SHARED_MEMORY
                    ", or make it larger. For a container: docker run "
                    "--shm-size=256m"};
}

Advice file_size_is_limited(void) {
    return (Advice){format_text("the limit on the size of a file (ulimit -f) is %s, which is too small",
                                amount(file_size_limit())),
                    lift_limit(RLIMIT_FSIZE, 'f')};
}

static Advice open_files_are_limited(void) {
    return (Advice){format_text("the limit on open files (ulimit -n) is %ju, which is too few",
                                (uintmax_t)limit_on(RLIMIT_NOFILE).rlim_cur),
                    lift_limit(RLIMIT_NOFILE, 'n')};
}

Advice room_to_build(void) {
    const char *folder = temporary_folder();
    struct statvfs disk;
    if (file_size_limit() < LEAST_FILE_SIZE) return file_size_is_limited();
    if (limit_on(RLIMIT_NOFILE).rlim_cur < LEAST_OPEN_FILES) return open_files_are_limited();
    if (access(format_text("%s/.", folder), W_OK | X_OK) != 0 || statvfs(folder, &disk) != 0)
        return temporary_folder_fails(strerror(errno));
    if (disk.f_flag & ST_NOEXEC) return temporary_folder_fails("programs may not start there (noexec)");
    /* nvcc writes its working folder's name into a command for the shell, between double quotes. */
    if (pattern_find("`|\\$[({[]|\\\\\"", real_path(folder), NULL))
        return temporary_folder_fails("nvcc would take a part of its name for a shell command");
    if (free_bytes(folder) < LEAST_DISK) return disk_is_full(what_is_left(folder));
    return (Advice){0};
}

/* MPICH does without the folder where there is none, but not where it is full. */
static bool shared_memory_lacks(int64_t bytes) {
    return access(SHARED_MEMORY, W_OK) == 0 && free_bytes(SHARED_MEMORY) < bytes;
}

Advice room_for_sanitizer(void) {
    static const struct {
        int resource;
        char option;
        const char *name;
    } limits[] = {{RLIMIT_AS, 'v', "address space"}, {RLIMIT_DATA, 'd', "a program's data"}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit = limit_on(limits[i].resource);
        char option = limits[i].option;
        if (limit.rlim_cur >= sanitizer_bytes) continue;
        return (Advice){format_text("AddressSanitizer cannot start under this limit on %s (ulimit -%c)",
                                    limits[i].name, option),
                        limit.rlim_max == RLIM_INFINITY
                            ? format_text("ulimit -S -%c unlimited", option)
                            : format_text("%s. On a cluster, a compute node may have none: srun --pty bash",
                                          lift_hard_limit(option))};
    }
    return (Advice){0};
}

Advice room_to_spare(int ranks) {
    const char *folder = temporary_folder();
    if (free_bytes(folder) < AMPLE_DISK)
        return disk_is_full(
            format_text("%s, and a lab can need %s", what_is_left(folder), amount(AMPLE_DISK)));
    return shared_memory_lacks((int64_t)ranks * AMPLE_SHARED_MEMORY_PER_RANK) ? shared_memory_is_short()
                                                                              : (Advice){0};
}

Advice room_to_run(int ranks) {
    if (limit_on(RLIMIT_NOFILE).rlim_cur < LEAST_OPEN_FILES + (rlim_t)ranks * OPEN_FILES_PER_RANK)
        return open_files_are_limited();
    if (access(SHARED_MEMORY, W_OK) != 0 && errno != ENOENT)
        return (Advice){
            format_text("MPI cannot keep its shared memory in " SHARED_MEMORY ": %s", strerror(errno)),
            "ask an administrator to let everyone write there. For a container: docker run "
            "--shm-size=256m, without --ipc=none"};
    if (shared_memory_lacks((int64_t)ranks * SHARED_MEMORY_PER_RANK)) return shared_memory_is_short();
    return room_to_build();
}

/* A compiler's quotes of the source are indented, and its own words about a line start with the place. */
static bool says(const char *said, const char *words, Match *match) {
    return pattern_find(format_text("^([^ ].*)?(%s)", words), said, match) &&
           !pattern_find("#error|#pragma|static.assert", match->group[1], NULL);
}

Advice room_complaint(const char *said) {
    Match match;
    if (says(said, "No space left on device|Disk quota exceeded", &match))
        return strstr(match.group[1], SHARED_MEMORY) ? shared_memory_is_short()
                                                     : disk_is_full(match.group[2]);
    if (says(said, "Too many open files", &match)) return open_files_are_limited();
    if (file_size_limit() < INT64_MAX &&
        says(said, "File size limit exceeded|File too large|signal 25", &match))
        return file_size_is_limited();
    return (Advice){0};
}
