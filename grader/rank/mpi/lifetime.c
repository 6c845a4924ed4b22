/* The start and the end: of MPI, of a lab's case, and of the process. At an end all ranks meet, and whatever
 * is then still in the match table was left behind. */
#include "rank/host/host_time.h"
#include "rank/host/probe.h"
#include "rank/host/sanitizer.h"
#include "rank/mpi/matching.h"
#include "rank/mpi/meeting.h"
#include "rank/mpi/message.h"
#include "rank/mpi/wait.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Site init_site;
static pid_t rank_process;

static void before_init(const char *name) {
    if (mpi_stage == STAGE_AFTER) require_running(name);
    if (mpi_stage == STAGE_RUNNING) {
        Finding finding =
            call_finding(&(Call){.site = site_here()}, KIND_MPI_ERROR, "A process starts MPI only once.");
        finding_say(finding.message, "%s is called when MPI has already been started", name);
        finding_relate(&finding, site_place(&init_site), "MPI was started here");
        probe_fatal(&finding);
    }
    init_site = site_here();
    rank_process = getpid();
    count_threads_before_init();
    host_time_pause();
    sanitizer_trusts_caller++;
    yield_while_spinning(true);
}

static int after_init(int error) {
    yield_while_spinning(false);
    sanitizer_trusts_caller--;
    host_time_resume();
    if (error) return error;
    const char *started = getenv("PMI_SIZE");
    int level = MPI_THREAD_SINGLE, ranks = 0;
    REAL(Comm_size)(MPI_COMM_WORLD, &ranks);
    if (started && strtol(started, NULL, 10) != ranks)
        probe_machine_trouble("the ranks that mpiexec started did not find each other");
    PMPI_Query_thread(&level);
    calls_begin(level);
    match_table_open();
    own_state()->wildcards.unseen = level == MPI_THREAD_MULTIPLE;
    comm_add(MPI_COMM_WORLD, MPI_COMM_WORLD);
    comm_add(MPI_COMM_SELF, MPI_COMM_SELF);
    mpi_stage = STAGE_RUNNING;
    return MPI_SUCCESS;
}

ENTRY(Init, int *argc, char ***argv) {
    before_init("MPI_Init");
    return after_init(REAL(Init)(argc, argv));
}

ENTRY(Init_thread, int *argc, char ***argv, int required, int *provided) {
    before_init("MPI_Init_thread");
    return after_init(REAL(Init_thread)(argc, argv, required, provided));
}

/* Each step waits for all ranks to finish the one before, so what is found does not depend on their speed. */
static void settle_accounts(Call *call) {
    report_open_requests(call);
    meet_at_end(call);
    choose_own_wildcards();
    finish_abandoned_requests(call);
    drop_open_requests(call);
    meet_at_end(call);
    report_unreceived_messages(call);
    meet_at_end(call);
}

static ssize_t pass_on_all_but_leaks(void *stream, const char *text, size_t size) {
    return (ssize_t)(memmem(text, size, "] yaksa: ", strlen("] yaksa: ")) ? size
                                                                          : fwrite(text, 1, size, stream));
}

/* MPICH warns of datatypes that were never freed, which is legal, in words that mean nothing to a student. */
static int finalize_quietly(void) {
    FILE *usual = stderr,
         *filter = fopencookie(usual, "w", (cookie_io_functions_t){.write = pass_on_all_but_leaks});
    if (!filter) out_of_memory();
    setvbuf(filter, NULL, _IOLBF, 0);
    stderr = filter;
    int error = REAL(Finalize)();
    stderr = usual;
    fflush(filter); /* it stays open, since another thread may be using it */
    return error;
}

ENTRY(Finalize, void) {
    CALL(Finalize);
    settle_accounts(&call);
    sanitizer_trusts_caller++;
    host_time_pause();
    int error = finalize_quietly();
    host_time_resume();
    sanitizer_trusts_caller--;
    mpi_stage = STAGE_AFTER;
    finalize_site = call.site;
    return error;
}

ENTRY(Abort, MPI_Comm comm, int errorcode) {
    (void)comm;
    Finding finding =
        call_finding(&(Call){.site = site_here()}, KIND_CRASH, "MPI_Abort ends every rank at once.");
    finding_say(finding.message, "the program gave up: it called MPI_Abort with the code %d", errorcode);
    probe_fatal(&finding);
}

ENTRY(Session_init, MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session) {
    if (mpi_stage != STAGE_RUNNING) probe_unsupported(site_caller(), "MPI sessions without MPI_Init");
    return REAL(Session_init)(info, errhandler, session);
}

static void at_case_begin(void) { in_lab_case = true; }

static void at_case_end(void) {
    if (mpi_stage != STAGE_RUNNING) return;
    Call call __attribute__((cleanup(call_leave)));
    call_enter(&call, "the end of the case", __builtin_frame_address(0));
    settle_accounts(&call);
    in_lab_case = false;
}

__attribute__((constructor)) static void listen_to_probe(void) {
    probe_listen(PROBE_CASE_BEGIN, at_case_begin);
    probe_listen(PROBE_CASE_END, at_case_end);
    probe_listen(PROBE_STOPPING, let_others_settle);
}

/* In a lab MPI_Finalize is the driver's to call, so the advice to call it would mislead. */
static _Noreturn void report_early_exit(const Call *leaving) {
    Finding finding = call_finding(leaving, KIND_CRASH,
                                   "Your function must return to the driver, which hands in the answer.");
    finding_say(finding.message, "the program exited before it gave an answer");
    finding_say(finding.detail, "rank %d exits here", world_rank);
    probe_fatal(&finding);
}

/* A destructor runs after the program's own exit handlers, which may yet call MPI_Finalize. */
__attribute__((destructor)) static void at_exit(void) {
    /* MPICH answers a call that is not checked here, made outside its lifetime, by exiting. */
    if (mpi_stage != STAGE_RUNNING && called_through("libmpi")) require_running("an MPI function");
    if (!match_table || getpid() != rank_process) return;
    if (mpi_stage == STAGE_AFTER) {
        own_state()->ended = true;
        return;
    }
    Call leaving = {.site = site_unwound()};
    if (in_lab_case) report_early_exit(&leaving);
    bool by_exit = site_place(&leaving.site).file != NULL;
    Finding finding =
        call_finding(by_exit ? &leaving : &(Call){.site = init_site}, KIND_MPI_ERROR,
                     "Every rank that starts MPI must call MPI_Finalize before it ends, on every path "
                     "through the program. Otherwise the others may be killed or left waiting.");
    finding_say(finding.message, "the program ends without calling MPI_Finalize");
    finding_say(finding.detail,
                by_exit ? "rank %d exits here" : "rank %d started MPI here, and then returned from main",
                world_rank);
    if (by_exit) finding_relate(&finding, site_place(&init_site), "MPI was started here");
    probe_fatal(&finding);
}
