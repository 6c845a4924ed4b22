#include "rank/host/model_clock.h"

#include "rank/host/probe.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* About how many times slower host code runs here, unoptimized and under the sanitizers. */
enum { HOST_SLOWDOWN = 8, MOST_HOST_THREADS = 64 };

typedef struct {
    double now;
    double left_kit_at; /* in the thread's CPU time */
} ThreadClock;

/* This is in a shared mapping, which the proof that a loop only polls leaves out: see rank/mpi/polling.c. */
static struct {
    pthread_mutex_t lock;
    double now, computing_since; /* the first is the latest of the threads' clocks */
    double earliest;             /* no thread is behind this */
    ThreadClock threads[MOST_HOST_THREADS];
    Elapsed sums; /* all but the total */
    Elapsed started, timed;
    bool has_timed_part;
    int spans;
} * state;

static const TimeModel *model;
static atomic_bool is_used;
static _Thread_local int depth, teams;
static _Thread_local double spent_by_thread;
static _Thread_local bool is_first_thread;

const TimeModel *time_model(void) { return model ? model : (model = &probe_settings()->time); }
bool time_is_used(void) { return is_used; }
void time_begin_use(void) { is_used = time_is_modelled(); }
bool in_kit(void) { return depth > 0; }

void time_label(void) {
    static atomic_bool said;
    if (probe_rank() == 0 && !atomic_exchange(&said, true))
        fprintf(stderr, "clinic: times are modelled for an %s, not measured\n", card_figures()->name);
}

static double thread_milliseconds(void) {
    struct timespec spent;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &spent);
    return (double)spent.tv_sec * 1e3 + from_nanoseconds((double)spent.tv_nsec);
}

static ThreadClock *own_clock(void) {
    static atomic_uint threads;
    static _Thread_local unsigned number;
    if (!number) number = ++threads;
    return &state->threads[number % MOST_HOST_THREADS];
}

void kit_enter(void) {
    if (depth++ || !is_used || !model->counts_host || own_clock()->left_kit_at == 0) return;
    double spent = thread_milliseconds() - own_clock()->left_kit_at;
    if (spent > 0) model_spend(spent / HOST_SLOWDOWN);
}

void kit_leave(void) {
    if (!--depth && is_used && model->counts_host) own_clock()->left_kit_at = thread_milliseconds();
}

/* With the lock held. Outside a team, the first thread is taken to have waited for the others, and to hand
 * them their next work. */
static double *own_now(void) {
    double *now = &own_clock()->now;
    if (is_first_thread && !teams) state->earliest = state->now;
    if (*now < state->earliest) *now = state->earliest;
    return now;
}

static void move_on_to(double time) {
    double *now = own_now();
    if (time > *now) *now = time;
    if (time > state->now) state->now = time;
    own_now(); /* so that the others start from the first thread's new time */
}

double model_now(void) {
    pthread_mutex_lock(&state->lock);
    double now = *own_now();
    pthread_mutex_unlock(&state->lock);
    return now;
}

double model_spent_by_thread(void) { return spent_by_thread; }

void model_spend(double milliseconds) {
    spent_by_thread += milliseconds;
    pthread_mutex_lock(&state->lock);
    move_on_to(*own_now() + milliseconds);
    pthread_mutex_unlock(&state->lock);
}

void model_catch_up(void) {
    pthread_mutex_lock(&state->lock);
    move_on_to(state->now);
    pthread_mutex_unlock(&state->lock);
}

void model_begin_team(void) {
    kit_enter();
    model_spend(0); /* the team starts from this thread's time */
    teams++;
    kit_leave();
}

void model_end_team(void) {
    teams--;
    model_catch_up();
}

static void write_span(TimeSpan span, const Site *site) {
    if (!time_model()->writes_spans || state->spans == MOST_SPANS) return;
    state->spans++;
    if (site) span.place = site_place(site);
    probe_event((RankEvent){.kind = EVENT_SPAN, .span = span});
}

static void end_computing(void) {
    if (state->now > state->computing_since)
        write_span(
            (TimeSpan){.kind = SPAN_HOST, .name = "host", .start = state->computing_since, .end = state->now},
            NULL);
    state->computing_since = state->now;
}

void model_wait_until(double end, Awaited awaited) {
    pthread_mutex_lock(&state->lock);
    double start = state->now;
    if (end > start) {
        end_computing();
        write_span((TimeSpan){.kind = awaited.kind,
                              .name = awaited.name,
                              .start = start,
                              .end = end,
                              .cause = awaited.cause},
                   awaited.site);
        if (awaited.kind == SPAN_COMMUNICATION) state->sums.communication += end - start;
        state->computing_since = end;
    }
    move_on_to(end);
    pthread_mutex_unlock(&state->lock);
}

void model_note_work(TimeSpan span, const Site *site) {
    pthread_mutex_lock(&state->lock);
    if (span.kind == SPAN_KERNEL) state->sums.kernels += span.end - span.start;
    if (span.kind == SPAN_NCCL) state->sums.communication += span.end - span.start;
    write_span(span, site);
    pthread_mutex_unlock(&state->lock);
}

void bench_start_clock(void) {
    state->started = (Elapsed){state->now, state->sums.communication, state->sums.kernels};
}

void bench_stop_clock(void) {
    state->timed.total += state->now - state->started.total;
    state->timed.communication += state->sums.communication - state->started.communication;
    state->timed.kernels += state->sums.kernels - state->started.kernels;
    state->has_timed_part = true;
    bench_start_clock();
}

static void report(void) {
    if (!time_model()->is_used) return;
    kit_enter();
    end_computing();
    if (!state->has_timed_part) bench_stop_clock();
    probe_event((RankEvent){.kind = EVENT_ELAPSED, .elapsed = state->timed});
    state->timed = (Elapsed){0};
    state->has_timed_part = false;
    kit_leave();
}

__attribute__((constructor(101))) static void start_model_clock(void) {
    state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (state == MAP_FAILED) out_of_memory();
    pthread_mutexattr_t shared; /* with a child that the program forks */
    pthread_mutexattr_init(&shared);
    pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(&state->lock, &shared);
    is_first_thread = true;
    if (time_model()->is_used) time_begin_use();
    kit_enter();
    kit_leave();
    probe_listen(PROBE_CASE_BEGIN, bench_start_clock);
    probe_listen(PROBE_CASE_END, report);
    atexit(report);
}
