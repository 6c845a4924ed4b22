/* Where host threads start and meet, which the linker routes through here, their modelled clocks meet too. */
#include "rank/host/model_clock.h"
#include "rank/mpi/wrap.h"

#include <pthread.h>

static _Thread_local bool has_joined; /* since this thread last started another */

/* Threads that are started in a row run side by side, whichever of them has got going by then. */
static void note_start(void) {
    if (has_joined) model_catch_up();
    has_joined = false;
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *subject) {
    if (!in_kit()) note_start();
    return __real_pthread_create(thread, attributes, run, subject);
}

WRAP(int, pthread_join, pthread_t thread, void **result) {
    has_joined = true;
    return __real_pthread_join(thread, result);
}

/* std::thread's start and join */
WRAP(void, _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE,
     void *thread, void *state, void (*depend)(void)) {
    note_start();
    __real__ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE(
        thread, state, depend);
}

WRAP(void, _ZNSt6thread4joinEv, void *thread) {
    has_joined = true;
    __real__ZNSt6thread4joinEv(thread);
}

/* The linker drops a library that is named only weakly. This name keeps OpenMP's, and needs none. */
__asm__(".globl GOMP_parallel_end");

WRAP(void, GOMP_parallel, void (*run)(void *), void *subject, unsigned threads, unsigned flags) {
    model_begin_team();
    __real_GOMP_parallel(run, subject, threads, flags);
    model_end_team();
}

/* The second barrier keeps a quick thread from moving the clock on before a slow one has read it. */
WRAP(void, GOMP_barrier, void) {
    __real_GOMP_barrier();
    model_catch_up();
    __real_GOMP_barrier();
}

WRAP(void, GOMP_loop_end, void) {
    __real_GOMP_loop_end();
    model_catch_up();
    __real_GOMP_barrier();
}

WRAP(int, pthread_barrier_wait, pthread_barrier_t *barrier) {
    int result = __real_pthread_barrier_wait(barrier);
    model_catch_up();
    return result;
}
