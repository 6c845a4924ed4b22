/* Watches running ranks: relays their output, and decides when the launch is over or has broken a limit. */
#ifndef CLINIC_LAUNCH_WATCH_H
#define CLINIC_LAUNCH_WATCH_H

#include "clinic/launch/launch.h"
#include "clinic/launch/progress.h"

typedef enum {
    BREACH_NONE,
    BREACH_CPU,
    BREACH_HOST_CPU,
    BREACH_SLEEP,
    BREACH_OUTPUT,
    BREACH_MEMORY,
    BREACH_PROCESSES,
    BREACH_ABORT,
    BREACH_DEADLINE
} Breach;

typedef struct {
    pid_t supervisor; /* 0 until the rank has started */
    bool ended;
    int status;
    pid_t innermost;      /* the program itself, where a tool runs it */
    double cpu, cpu_mark; /* CPU seconds now, and when its allowance began */
    double cpu_at_rest;   /* and when every rank had fallen asleep */
    double host_cpu;      /* since its allowance began */
    off_t log_size;
    int printed;    /* a file in memory that has its stdout, or 0 */
    int drowsiness; /* rises with each look that finds it asleep */
} WatchedRank;

enum { KEPT_OUTPUT = 4096 };

typedef struct {
    const char *folder;
    pid_t mpiexec;
    int news, output, errors; /* our ends of the supervisors' channels */

    WatchedRank ranks[MOST_RANKS];
    bool bereaved; /* a rank has died, and the others are finishing what they can */
    int sleepy_looks;
    double most_host_seconds, most_sleep_seconds;
    int64_t output_bytes;
    char kept[KEPT_OUTPUT]; /* the end of the output, when it is not passed on */

    ProgressLine progress;
    Breach breach;
    int culprit, mpiexec_status;
} Watch;

/* Before the ranks start. */
void watch_prepare(const Watch *watch, const RankLaunch *launch);
void watch_ranks(Watch *watch, const RankLaunch *launch);
/* Has the culprit abort, so that the probe reports where it was. Waits only a little. */
Loop watch_interrogate(Watch *watch, const RankLaunch *launch);
/* Once the ranks are dead: relays what is left, and closes the channels. */
void watch_close(Watch *watch, const RankLaunch *launch);

#endif
