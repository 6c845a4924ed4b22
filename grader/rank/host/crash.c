/* Turns fatal signals into findings. The handler only takes the call stack, then moves to a large stack of
 * its own to describe it, since the thread's may be the very thing that ran out. */
#include "base/memory.h"
#include "rank/host/host_time.h"
#include "rank/host/pointer.h"
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/host/shadow.h"
#include "rank/host/site.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <ucontext.h>
#include <unistd.h>

enum { NULL_REACH = 1 << 16, STACK_REACH = 1 << 16, REPORT_STACK = 1 << 22, MPI_SEGMENT = 4 << 20 };

static struct {
    int signal;
    uintptr_t address, stack_pointer;
    bool address_known, inside_mpi;
    Site site;
} crash;

void report_device_pointer(Finding *finding, const char *verb) {
    /* MPICH was given it by a call that our layer does not wrap. A CUDA-aware MPI may take it. */
    if (!probe_settings()->plain_mpi && (crash.inside_mpi || called_through("libmpi")))
        probe_unsupported(finding->place, "device memory in this MPI call");
    finding->kind = KIND_INVALID_POINTER;
    finding_say(finding->message, "device pointer used on the host");
    finding_say(finding->detail, "host code on rank %d %s memory that is on the GPU", probe_rank(), verb);
    finding_say(finding->idea, "The host and the GPU have separate memories. A pointer from cudaMalloc means "
                               "something only to kernels and to CUDA calls.");
    probe_fatal(finding);
}

static _Noreturn void conclude(Finding *finding, const char *message, const char *idea) {
    finding->place = site_place(&crash.site);
    finding_say(finding->message, "%s", message);
    if (!finding->detail[0]) finding_say(finding->detail, "rank %d crashed here", probe_rank());
    finding_say(finding->idea, "%s", idea);
    probe_fatal(finding);
}

/* Where an Arm64 system has fewer than 48 address bits, device addresses have no shadow. Then the fault comes
 * from the sanitizer's check, before the access itself. */
static bool is_device_fault(Finding *finding) {
    return relate_if_on_device((const void *)crash.address, finding) ||
           relate_if_on_device((const void *)shadow_subject(crash.address), finding);
}

static _Noreturn void describe_bad_address(Finding *finding) {
    finding->place = site_place(&crash.site);
    if (crash.address_known && is_device_fault(finding)) report_device_pointer(finding, "touched");
    if (crash.address_known && crash.address + STACK_REACH - crash.stack_pointer < 2 * (uintptr_t)STACK_REACH)
        conclude(
            finding, "stack overflow",
            "Local variables and unfinished calls share a stack of a few megabytes. A large local array, "
            "or recursion that does not end, uses it up.");
    if (crash.inside_mpi) {
        finding->kind = KIND_MPI_ERROR;
        conclude(finding, "MPI crashed on an argument of this call",
                 "Every pointer given to MPI must point at the program's own memory, and every handle must "
                 "have been created and not yet freed.");
    }
    if (crash.address_known && crash.address < NULL_REACH) {
        if (relate_failed_allocation(finding)) finding->kind = KIND_INVALID_POINTER;
        conclude(finding, "null pointer used",
                 "A null pointer points at nothing: it cannot be read or written through.");
    }
    conclude(finding, "access through an invalid pointer (segmentation fault)",
             "The address is not the program's memory. The pointer was never set, or an index is far out of "
             "range, or the memory is read-only.");
}

/* The type of the C++ exception in flight, as the compiler encodes it, or NULL. */
static const char *exception_type(void) {
    const char *const *(*current_type)(void) = NULL;
    *(void **)&current_type = dlsym(RTLD_DEFAULT, "__cxa_current_exception_type");
    const char *const *type = current_type ? current_type() : NULL;
    if (!type) return NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    *(void **)&demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    const char *name = demangle ? demangle(type[1], NULL, NULL, NULL) : NULL;
    return name ? name : type[1];
}

/* MPI crashes when it is refused a segment there. That must be seen now: the ranks' deaths free the space. */
static bool shared_memory_is_spent(void) {
    struct statvfs disk;
    return statvfs("/dev/shm", &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < MPI_SEGMENT;
}

static void describe_crash(void) {
    Finding finding = {.kind = KIND_CRASH};
    report_sampled_loop();
    if (crash.inside_mpi && shared_memory_is_spent())
        probe_machine_trouble("MPI's shared memory in /dev/shm: No space left on device");
    if (crash.signal == SIGSEGV || crash.signal == SIGBUS) describe_bad_address(&finding);
    if (crash.signal == SIGFPE)
        conclude(&finding, "integer division by zero, or one that overflows",
                 "Neither / nor % has a result when the divisor is 0.");
    const char *exception = crash.signal == SIGABRT ? exception_type() : NULL;
    if (exception) {
        finding_say(finding.detail, "rank %d threw %s", probe_rank(), exception);
        conclude(&finding, "uncaught exception", "An exception that no catch block takes ends the program.");
    }
    conclude(&finding, crash.signal == SIGABRT ? "the program aborted" : "illegal instruction", "");
}

static void on_signal(int signal, siginfo_t *info, void *interrupted) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static _Thread_local bool handling;
    static char stack[REPORT_STACK];
    static ucontext_t report;
    if (handling) _exit(128 + signal);
    handling = true;
    while (atomic_flag_test_and_set(&taken)) pause();
    const mcontext_t *machine = &((ucontext_t *)interrupted)->uc_mcontext;
#ifdef __aarch64__
    crash.stack_pointer = machine->sp;
    void *instruction = (void *)machine->pc;
#else
    crash.stack_pointer = (uintptr_t)machine->gregs[REG_RSP];
    void *instruction = (void *)machine->gregs[REG_RIP];
#endif
    crash.inside_mpi = !site_of(&instruction, 1).returns[0] && called_through("libmpi");
    crash.signal = signal;
    crash.address = (uintptr_t)info->si_addr;
    crash.address_known = info->si_code != SI_KERNEL;
    crash.site = site_unwound();
    getcontext(&report);
    report.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&report, describe_crash, 0);
    setcontext(&report);
}

_Noreturn void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                                    const char *function);

void __wrap___assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    (void)file, (void)line, (void)function;
    Finding finding = {.kind = KIND_CRASH};
    crash.site = site_here();
    finding_say(finding.detail, "on rank %d, %s is false", probe_rank(), condition);
    conclude(&finding, "assertion failed",
             "An assert states what must be true at that point, and ends the "
             "program if it is not.");
}

/* The sanitizer has given every thread a small stack for signals. */
__attribute__((constructor)) static void catch_signals(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
}
