/* The program's clocks and sleeps, which the linker routes through here. On the simulator all tell modelled
 * time, but for those of CPU time, and time(), which is mostly used as a seed. */
#include "rank/host/model_clock.h"
#include "rank/host/probe.h"
#include "rank/mpi/wait.h"
#include "rank/mpi/wrap.h"
#include "rank/queue/unwaited.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { BILLION = 1000000000, READING_NANOSECONDS = 25, QUICK_READINGS = 10000 };

static int64_t in_nanoseconds(struct timespec time) { return time.tv_sec * BILLION + time.tv_nsec; }
static struct timespec as_timespec(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / BILLION, nanoseconds % BILLION};
}

static int64_t real_nanoseconds(clockid_t which) {
    struct timespec now;
    syscall(SYS_clock_gettime, which, &now);
    return in_nanoseconds(now);
}

static int64_t calendar_start, steady_start;

__attribute__((constructor(101))) static void note_start(void) {
    calendar_start = real_nanoseconds(CLOCK_REALTIME);
    steady_start = real_nanoseconds(CLOCK_MONOTONIC);
}

static int64_t start_of(clockid_t which) {
    return which == CLOCK_REALTIME || which == CLOCK_REALTIME_COARSE || which == CLOCK_TAI ? calendar_start
                                                                                           : steady_start;
}

/* Returns whether the clocks are modelled. A reading may leave no trace in memory, so the loop that makes it
 * does more than poll. */
static bool note_reading(void) {
    polling_interrupted();
    unwaited_check_clock();
    return time_is_modelled();
}

/* A loop that only waits for the clock is hurried on, so that it takes no longer here than it should. */
static int64_t modelled_nanoseconds(void) {
    static _Thread_local struct {
        double at;
        uint64_t quick_readings;
    } latest;
    time_begin_use();
    kit_enter();
    if (latest.at > 0 && !probe_in_case()) time_label();
    bool is_quick = model_now() - latest.at < from_microseconds(1);
    latest.quick_readings = is_quick ? latest.quick_readings + 1 : 0;
    model_spend(latest.quick_readings > QUICK_READINGS ? from_microseconds(2)
                                                       : from_nanoseconds(READING_NANOSECONDS));
    latest.at = model_now();
    kit_leave();
    return (int64_t)(latest.at * 1e6);
}

WRAP(double, MPI_Wtime, void) {
    return note_reading() ? (double)modelled_nanoseconds() / BILLION : __real_MPI_Wtime();
}
WRAP(double, omp_get_wtime, void) {
    return note_reading() ? (double)modelled_nanoseconds() / BILLION : __real_omp_get_wtime();
}
WRAP(clock_t, clock, void) {
    return note_reading() ? modelled_nanoseconds() / (BILLION / CLOCKS_PER_SEC) : __real_clock();
}

WRAP(time_t, time, time_t *now) {
    note_reading();
    return __real_time(now);
}

WRAP(int, clock_gettime, clockid_t which, struct timespec *now) {
    int error = __real_clock_gettime(which, now);
    bool is_cpu_time = which < 0 || which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID;
    if (note_reading() && !error && !is_cpu_time)
        *now = as_timespec(start_of(which) + modelled_nanoseconds());
    return error;
}

WRAP(int, timespec_get, struct timespec *now, int base) {
    return base == TIME_UTC && __wrap_clock_gettime(CLOCK_REALTIME, now) == 0
               ? base
               : __real_timespec_get(now, base);
}

WRAP(int, gettimeofday, struct timeval *now, void *zone) {
    int error = __real_gettimeofday(now, zone);
    if (!note_reading() || error || !now) return error;
    struct timespec modelled = as_timespec(calendar_start + modelled_nanoseconds());
    TIMESPEC_TO_TIMEVAL(now, &modelled);
    return 0;
}

/* std::chrono's steady_clock and system_clock */
WRAP(int64_t, _ZNSt6chrono3_V212steady_clock3nowEv, void) {
    return note_reading() ? steady_start + modelled_nanoseconds() : real_nanoseconds(CLOCK_MONOTONIC);
}
WRAP(int64_t, _ZNSt6chrono3_V212system_clock3nowEv, void) {
    return note_reading() ? calendar_start + modelled_nanoseconds() : real_nanoseconds(CLOCK_REALTIME);
}

/* A sleep is real too, since the program may be waiting for a thread. */
static int note_sleep(int error, int64_t nanoseconds) {
    if (!error && !in_kit()) model_spend(from_nanoseconds((double)nanoseconds));
    return error;
}

WRAP(unsigned, sleep, unsigned seconds) {
    return (unsigned)note_sleep((int)__real_sleep(seconds), (int64_t)seconds * BILLION);
}
WRAP(int, usleep, useconds_t microseconds) {
    return note_sleep(__real_usleep(microseconds), (int64_t)microseconds * 1000);
}

WRAP(int, nanosleep, const struct timespec *asked, struct timespec *left) {
    int64_t nanoseconds = asked ? in_nanoseconds(*asked) : 0;
    return note_sleep(__real_nanosleep(asked, left), nanoseconds);
}

/* A deadline that comes from a modelled clock is as far off on the real one. */
typedef struct {
    struct timespec real;
    int64_t remaining;
} Deadline;

static Deadline real_deadline(clockid_t which, const struct timespec *deadline) {
    if (!time_is_used() || deadline->tv_sec > INT32_MAX * INT64_C(2)) return (Deadline){*deadline, 0};
    int64_t remaining = in_nanoseconds(*deadline) - start_of(which) - (int64_t)(model_now() * 1e6);
    if (remaining < 0) remaining = 0;
    return (Deadline){as_timespec(real_nanoseconds(which) + remaining), remaining};
}

WRAP(int, pthread_cond_clockwait, pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t which,
     const struct timespec *until) {
    Deadline deadline = real_deadline(which, until);
    int error = __real_pthread_cond_clockwait(condition, lock, which, &deadline.real);
    note_sleep(error != ETIMEDOUT, deadline.remaining);
    return error;
}

/* A condition may have been set to either clock, and the two are decades apart. */
WRAP(int, pthread_cond_timedwait, pthread_cond_t *condition, pthread_mutex_t *lock,
     const struct timespec *until) {
    Deadline deadline =
        real_deadline(until->tv_sec > calendar_start / BILLION / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC, until);
    int error = __real_pthread_cond_timedwait(condition, lock, &deadline.real);
    note_sleep(error != ETIMEDOUT, deadline.remaining);
    return error;
}

WRAP(int, sem_timedwait, sem_t *semaphore, const struct timespec *until) {
    Deadline deadline = real_deadline(CLOCK_REALTIME, until);
    int result = __real_sem_timedwait(semaphore, &deadline.real);
    note_sleep(result == 0 || errno != ETIMEDOUT, deadline.remaining);
    return result;
}
