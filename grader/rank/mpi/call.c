/* What every checked call does first, and how errors become findings: ours and MPICH's own alike, unless the
 * program has set an error handler and so asked to deal with them. */
#include "rank/mpi/call.h"

#include "rank/host/costs.h"
#include "rank/host/loan.h"
#include "rank/host/model_clock.h"
#include "rank/host/pointer.h"
#include "rank/host/probe.h"
#include "rank/mpi/include/clinic_buffer_types.h"

#include <dirent.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CallStage mpi_stage;
Site finalize_site;
bool in_lab_case;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_t main_thread;
static int thread_level, library_threads;
static MPI_Errhandler reporting_handler;
static _Thread_local Call *innermost;
static _Thread_local struct {
    const char *call;
    DeclaredBuffer buffers[2];
} declared;

void clinic_declare_buffers(const char *call, int first, const char *first_text, int second,
                            const char *second_text) {
    declared.call = call;
    declared.buffers[0] = (DeclaredBuffer){first, first_text};
    declared.buffers[1] = (DeclaredBuffer){second, second_text};
}

void call_count_message(const Call *call, int64_t bytes) {
    costs_charge(&call->site, COUNT_MPI_MESSAGES, 1);
    costs_charge(&call->site, COUNT_MPI_BYTES, (uint64_t)bytes);
}

Finding call_finding(const Call *call, FindingKind kind, const char *idea) {
    Finding finding = {.kind = kind, .place = site_place(&call->site)};
    finding_say(finding.detail, "on rank %d", probe_rank());
    finding_say(finding.idea, "%s", idea);
    return finding;
}

bool is_drivers(const Site *site) {
    return in_lab_case && file_owner(site_place(site).file) != OWNER_STUDENT;
}

void require_running(const char *name) {
    if (mpi_stage == STAGE_RUNNING) return;
    Finding finding =
        call_finding(&(Call){.site = site_unwound()}, KIND_MPI_ERROR,
                     "MPI can be used only between the one call of MPI_Init and the one call of "
                     "MPI_Finalize.");
    finding_say(finding.message, "%s is called %s", name,
                mpi_stage == STAGE_BEFORE ? "before MPI_Init" : "after MPI_Finalize");
    if (mpi_stage == STAGE_AFTER) finding_relate(&finding, site_place(&finalize_site), "MPI was ended here");
    probe_fatal(&finding);
}

void call_enter(Call *call, const char *name, const void *frame) {
    kit_enter();
    require_running(name);
    *call =
        (Call){.name = name, .site = site_here(), .frame = frame, .comm = MPI_COMM_WORLD, .outer = innermost};
    if (declared.call && strcmp(declared.call, name) == 0)
        memcpy(call->declared, declared.buffers, sizeof declared.buffers);
    declared.call = NULL;
    if (thread_level < MPI_THREAD_SERIALIZED && !pthread_equal(pthread_self(), main_thread)) {
        Finding finding = call_finding(call, KIND_MPI_ERROR,
                                       "Only the thread that started MPI may call it, unless MPI_Init_thread "
                                       "was asked for a level of thread support that allows more.");
        finding_say(finding.message, "%s is called from a second thread", name);
        probe_fatal(&finding);
    }
    pthread_mutex_lock(&lock);
    innermost = call;
}

void device_uses_move(DeviceUses *to, DeviceUses *from) {
    for (size_t i = 0; i < from->count; i++) LIST_ADD(*to, from->items[i]);
    free(from->items);
    *from = (DeviceUses){0};
}

void device_uses_end(DeviceUses *uses) {
    for (size_t i = 0; i < uses->count; i++) device_use_end(uses->items[i]);
    free(uses->items);
    *uses = (DeviceUses){0};
}

void call_leave(Call *call) {
    device_uses_end(&call->device_uses);
    innermost = call->outer;
    pthread_mutex_unlock(&lock);
    kit_leave();
}

void call_pause(void) {
    if (thread_level == MPI_THREAD_MULTIPLE) pthread_mutex_unlock(&lock);
}

void call_resume(void) {
    if (thread_level == MPI_THREAD_MULTIPLE) pthread_mutex_lock(&lock);
}

static int count_threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && (task = readdir(tasks));) count += task->d_name[0] != '.';
    if (tasks) closedir(tasks);
    return count;
}

/* A thread that is older than the program's constructors is not the program's. An emulator has one. */
__attribute__((constructor(101))) static void count_threads_at_start(void) {
    int count = count_threads();
    if (count) library_threads = count - 1;
}

void count_threads_before_init(void) { library_threads -= count_threads(); }

bool rank_has_one_thread(void) { return count_threads() - library_threads == 1; }

bool threads_may_call(void) { return thread_level == MPI_THREAD_MULTIPLE && !rank_has_one_thread(); }

void report_mpich_error(int code) {
    char summary[MPI_MAX_ERROR_STRING], stack[MPI_MAX_ERROR_STRING];
    int error_class = 0, length = 0;
    PMPI_Error_class(code, &error_class);
    PMPI_Error_string(error_class, summary, &length);
    PMPI_Error_string(code, stack, &length);
    const char *last_line = strrchr(stack, '\n'), *cause = last_line ? strstr(last_line, ": ") : NULL;
    Finding finding = call_finding(&(Call){.site = site_unwound()}, KIND_MPI_ERROR,
                                   "MPI refused an argument of this call. A handle is valid only from the "
                                   "call that creates it to the call that frees it.");
    if (error_class == MPI_ERR_OP)
        finding_say(finding.idea, "Each predefined operation works on certain predefined datatypes only.");
    if (error_class == MPI_ERR_TYPE)
        finding_say(finding.idea, "A derived datatype can be used for communication only after it is "
                                  "committed, and until it is freed.");
    const char *named = strstr(stack, ": MPI_"), *name = named ? named + 2 : "an MPI call";
    if (innermost) name = innermost->name;
    finding_say(finding.message, "%.*s failed: %s", (int)strcspn(name, "("), name, summary);
    finding_say(finding.detail, "on rank %d, MPI says: %s", probe_rank(), cause ? cause + 2 : stack);
    probe_fatal(&finding);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is MPI's
static void on_comm_error(MPI_Comm *comm, int *code, ...) {
    (void)comm;
    report_mpich_error(*code);
}

void calls_begin(int level) {
    main_thread = pthread_self();
    thread_level = level;
    library_threads += count_threads();
    PMPI_Comm_create_errhandler(on_comm_error, &reporting_handler);
    REAL(Comm_set_errhandler)(MPI_COMM_WORLD, reporting_handler);
    REAL(Comm_set_errhandler)(MPI_COMM_SELF, reporting_handler);
}

ENTRY(Comm_set_errhandler, MPI_Comm comm, MPI_Errhandler errhandler) {
    require_running("MPI_Comm_set_errhandler");
    return REAL(Comm_set_errhandler)(comm,
                                     errhandler == MPI_ERRORS_ARE_FATAL ? reporting_handler : errhandler);
}

ENTRY(Comm_get_errhandler, MPI_Comm comm, MPI_Errhandler *errhandler) {
    require_running("MPI_Comm_get_errhandler");
    int error = REAL(Comm_get_errhandler)(comm, errhandler);
    if (error || *errhandler != reporting_handler) return error;
    PMPI_Errhandler_free(errhandler);
    *errhandler = MPI_ERRORS_ARE_FATAL;
    return MPI_SUCCESS;
}

bool program_takes_error(Call *call, int error_class) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (REAL(Comm_get_errhandler)(call->comm, &handler) != MPI_SUCCESS) call->comm = MPI_COMM_WORLD;
    bool own = handler != reporting_handler && handler != MPI_ERRORS_ARE_FATAL;
    if (handler != MPI_ERRHANDLER_NULL) PMPI_Errhandler_free(&handler);
    if (own) PMPI_Comm_call_errhandler(call->comm, error_class);
    call->error = error_class;
    return own;
}

bool call_refuse(Call *call, int error_class, const char *idea, const char *format, ...) {
    if (program_takes_error(call, error_class)) return false;
    char fault[FINDING_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    Finding finding = call_finding(call, KIND_MPI_ERROR, idea);
    finding_say(finding.message, "%s %s", call->name, fault);
    probe_fatal(&finding);
}

bool check_pointer(Call *call, const void *pointer, int count, size_t size, const char *what) {
    if (count < 0)
        return call_refuse(call, MPI_ERR_COUNT, "A count cannot be negative.", "is given the count %d",
                           count);
    if (count && !pointer)
        return call_refuse(call, MPI_ERR_ARG,
                           "MPI reads or writes through this argument, so it must point at memory.",
                           "is given a null pointer for its %s", what);
    Finding object = {0};
    size_t valid = host_bytes_valid(pointer, (size_t)count * size, &object);
    if (valid == (size_t)count * size) return true;
    Finding finding = call_finding(call, object.kind,
                                   "MPI cannot see how long an array is: it uses as many "
                                   "entries as the call implies.");
    finding_say(finding.message, "%s is given too little memory for its %s", call->name, what);
    finding_say(finding.detail, "rank %d needs %d entries, and there is room for %zu", probe_rank(), count,
                valid / size);
    finding_copy_notes(&finding, &object);
    probe_fatal(&finding);
}

void report_unmapped_buffer(void) {
    Finding finding = call_finding(innermost, KIND_INVALID_POINTER,
                                   "A buffer must be memory that the program owns, and a receive buffer must "
                                   "be writable. A pointer that was never set is neither.");
    finding_say(finding.message, "%s is given an invalid buffer", innermost->name);
    probe_fatal(&finding);
}
