/* All that passes between the command and its ranks. They share a folder, which is new for each launch and is
 * named by an environment variable. The command leaves the Settings there, and each rank appends its
 * RankEvents to a log of its own. Both are JSON, and only protocol.c knows their keys. */
#ifndef CLINIC_BASE_PROTOCOL_H
#define CLINIC_BASE_PROTOCOL_H

#include "base/hardware.h"
#include "base/profile.h"
#include "base/words.h"

#include <signal.h>

#define RUN_FOLDER_VARIABLE "CLINIC_RUN_DIR"

/* Under `clinic exec`, these name its folder and the command. A program that is started by itself then has
 * the command start it again. */
#define EXEC_FOLDER_VARIABLE "CLINIC_EXEC_DIR"
#define EXEC_LAUNCHER_VARIABLE "CLINIC_MPIEXEC"

/* Under gdb, which keeps the terminal, this names the file that the program takes for its stdin. */
#define DEBUGGED_INPUT_VARIABLE "CLINIC_STDIN"

enum { MOST_RANKS = 64, EVERY_RANK = -1, NO_CASE = -1 };

/* For `run`: a kernel that has got nowhere for so many steps is examined, to see whether it can ever end. */
enum { STALL_STEPS_PER_SECOND = 3000000 };

/* If the command makes this file, each rank keeps a line in it on how far a long kernel has got. */
#define PROGRESS_FILE "progress"
enum { PROGRESS_BYTES = 96 };

/* A rank's exit status after a fatal finding or an unsupported feature. */
enum { RANK_STOPPED_STATUS = 86 };

/* The command fills this file with zeros. A rank that cannot write its log puts the reason over them, which
 * takes no more of the disk, and stops. */
#define NOTICE_FILE "notice"
enum { NOTICE_BYTES = 128 };

/* This file has one byte for each rank, which is 1 while the rank runs the program's own host code. */
#define HOST_TIME_FILE "on-host"

/* Before the command aborts a rank that has run out of time, it sends this signal many times. Each takes a
 * sample of the call stack, and together they show which loop the rank is in. */
#define SAMPLE_SIGNAL (SIGRTMAX - 3)
enum { MOST_SAMPLES = 32 };

/* A rank sends this to itself, to give its core away while MPICH spins. */
#define YIELD_SIGNAL (SIGRTMAX - 4)

typedef enum {
    FAILING_NONE,
    FAILING_MALLOC,
    FAILING_MEMCPY,
    FAILING_MEMSET,
    FAILING_LAUNCH,
    FAILING_CALLS
} FailingCall;

const char *failing_call_name(FailingCall call);

/* What makes the simulated machine small, faulty or large. A real GPU has no conditions. */
typedef struct {
    int64_t devices;       /* on each node; 0 for one */
    int64_t device_memory; /* the bytes that a rank may allocate on each of them in a case; 0 for 4 GiB */
    int placed_ranks;      /* 0 if all the ranks are on one node */
    int nodes[MOST_RANKS];
    bool reversed_warps;      /* a block's warps take their turns from the last to the first */
    FailingCall failing_call; /* fails once on each rank, with no finding */
    int64_t failing_turn;     /* which of a case's calls of that kind fails, from 1; 0 for the first */
} Conditions;

static inline int conditions_devices(const Conditions *conditions) {
    return conditions->devices ? (int)conditions->devices : 1;
}
static inline int64_t conditions_failing_turn(const Conditions *conditions) {
    return conditions->failing_turn ? conditions->failing_turn : 1;
}

typedef enum { SPOIL_NOTHING, SPOIL_WITH_GARBAGE, SPOIL_WITH_ZEROS } Spoil;

/* What a trial leaves alone: also what a kernel only copies, or also what comes out as it went in, as x + 0 *
 * y does. */
typedef enum { SPARE_NOTHING, SPARE_COPIES, SPARE_UNCHANGED } Spared;

/* A run with no checks, in which the judge learns what an answer depends on. */
typedef struct {
    bool is_trial;
    Spoil spoil;      /* what takes the place of the values that kernels write */
    int spoiled_rank; /* or EVERY_RANK */
    Spared spared;
    int64_t spoiled_steps; /* after this many, spoiled kernels do nothing */
} Trial;

/* What a student has asked to see of one rank. */
typedef struct {
    int rank;
    int thread_count;
    GpuThread threads[FINDING_MOST_THREADS]; /* whose steps are written as events */
    bool under_debugger;                     /* it calls clinic_stop_here at a finding */
    bool is_endless;                         /* and interrupts itself, since it would never get to one */
} Inspection;

/* Where wildcard receives or locks leave a choice, each order chooses in its own way. The first is the usual
 * one, and those after these three are drawn from the seed. */
enum { ORDER_FAIR, ORDER_REVERSED, ORDER_GREEDY };

/* The model of time. Without a card, clocks are real. */
typedef struct {
    CardFigures card;
    ClusterFigures cluster;
    bool is_used;     /* from the start; otherwise only once the rank has looked at a clock */
    bool counts_host; /* the host's own computing, by its CPU time */
    bool writes_spans;
    int magnification; /* if above 0, the command narrows the hardware by this: see hardware_narrow */
} TimeModel;

/* Zero gives the default for each. */
typedef struct {
    Conditions conditions;
    int64_t stall_steps; /* the simulator steps that a kernel may take without progress */
    int64_t total_steps; /* those allowed in a case, or in a run that has no cases */
    int seconds; /* of CPU time, which then take the place of total_steps; 0 in a lab, whose verdicts must not
                    depend on the machine */
    bool plain_mpi;   /* MPI is not CUDA-aware */
    bool own_devices; /* no two ranks may share a GPU, as NCCL demands */
    bool profile;     /* costs are counted line by line */
    bool pace;        /* the ranks are kept in step */
    TimeModel time;
    Trial trial;
    int order;
    uint32_t seed;
    bool zero_fill;     /* fresh memory holds zeros, to see what depends on it (see rank/host/unset.h) */
    bool lends_nothing; /* on a GPU: marking a copy's host memory takes longer than the copy */
    Inspection inspection;
    Words student_files;   /* absolute, and without links */
    Words student_folders; /* outside a lab: every header in these is the student's too */
    Words system_folders;  /* their code is never blamed: the toolkit's, MPI's, the grader's */
} Settings;

bool settings_equal(const Settings *a, const Settings *b);
bool settings_write(const Settings *settings, const char *run_folder);
Settings settings_read(const char *run_folder);

/* The lines of one function among which a rank was found. */
typedef struct {
    Place place;
    int last_line;
} Loop;

/* A point at which another order could have gone another way. */
typedef struct {
    Place place;
    int sender; /* that a wildcard receive took; or LOCK_CHOICE, where threads took turns at a lock */
    bool places_by_arrival; /* it fills the next slot of an array, and the program never asks who sent it */
    uint64_t rivals;        /* a bit for each other rank whose message it could have taken */
} OrderChoice;

enum { LOCK_CHOICE = -1 };

/* One thing that a followed thread did. */
typedef struct {
    int thread; /* which of the Inspection's */
    Place place;
    const char *text;
} ThreadStep;

typedef enum {
    EVENT_CASE_BEGIN,
    EVENT_CASE_END,
    EVENT_FINDING,
    EVENT_WARNING,
    EVENT_SUSPICION,     /* a value looks unset: a finding, unless it is there with zero_fill too */
    EVENT_CLUE,          /* unwritten bytes reached the host: a finding, if a wrong answer depends on them */
    EVENT_REFUSAL,       /* CUDA refused a request: a finding, unless the program handles the error */
    EVENT_ERROR_FETCHED, /* the program asked for the error of the latest refusal */
    EVENT_CHOICE,
    EVENT_STEP,
    EVENT_UNSUPPORTED,     /* a limit of the kit, and no fault of the student's */
    EVENT_MACHINE_TROUBLE, /* nor is this */
    EVENT_BUDGET_SPENT,    /* total_steps ran out */
    EVENT_DEVICE_USED,     /* once in a case for each device that is given a kernel, if there are several */
    EVENT_LOOP,            /* where the rank was when it was stopped */
    EVENT_KERNEL,          /* one for each kernel that ran, at the end of a case and at exit */
    EVENT_PROFILE,         /* at the same times */
    EVENT_ELAPSED,         /* likewise, if time is used */
    EVENT_SPAN,
    EVENT_KINDS
} RankEventKind;

typedef struct {
    RankEventKind kind;
    int case_index; /* or NO_CASE */
    union {
        struct {
            const Finding *finding;
            bool fatal;
        };
        struct { /* something unsupported, or a trouble of the machine */
            const char *what;
            Place place;
        };
        int device;
        Loop loop;
        OrderChoice choice;
        ThreadStep step;
        KernelCosts kernel;
        Profile profile;
        Elapsed elapsed;
        TimeSpan span;
    };
} RankEvent;

static inline bool event_has_finding(RankEventKind kind) {
    return kind >= EVENT_FINDING && kind <= EVENT_REFUSAL;
}

char *rank_log_path(const char *run_folder, int rank);
json_t *event_to_json(const RankEvent *event);
/* The event's texts point into `json`. The rest is given back by event_free. */
bool event_from_json(json_t *json, RankEvent *event);
void event_free(const RankEvent *event);

#endif
