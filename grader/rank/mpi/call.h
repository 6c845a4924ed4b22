/* One call into MPI: how it is intercepted, where it came from, and how its arguments are refused. */
#ifndef CLINIC_RANK_MPI_CALL_H
#define CLINIC_RANK_MPI_CALL_H

#include "rank/host/site.h"
#include "rank/queue/device_buffers.h"

#include <mpi.h>

/* Defines MPI_name and, through the linker, the program's PMPI_name. The first is weak, so a program may put
 * its own profiling wrapper in front of the checks. */
#define ENTRY(name, ...)                                                                                     \
    __typeof__(PMPI_##name) __wrap_PMPI_##name;                                                              \
    __typeof__(PMPI_##name) MPI_##name __attribute__((weak, alias("__wrap_PMPI_" #name)));                   \
    int __wrap_PMPI_##name(__VA_ARGS__)

/* MPICH's own function, for a name that has an ENTRY. */
#define REAL(name)                                                                                           \
    __extension__({                                                                                          \
        extern __typeof__(PMPI_##name) __real_PMPI_##name;                                                   \
        __real_PMPI_##name;                                                                                  \
    })

/* Removes the parentheses from a list that is passed as one macro argument. */
#define SPREAD(...) __VA_ARGS__

/* What the wrapper mpi.h saw of a buffer argument. Zeroed where it saw nothing. */
typedef struct {
    int code; /* of its element type */
    const char *text;
} DeclaredBuffer;

typedef LIST(DeviceUse *) DeviceUses;

typedef struct Call {
    const char *name;
    Site site;
    const void *frame;
    MPI_Comm comm; /* whose error handler applies */
    DeclaredBuffer declared[2];
    DeviceUses device_uses; /* which end with the call, unless a request takes them */
    bool only_describes;    /* it touches no buffer yet */
    bool awaits_all;        /* it returns only when all its requests are complete */
    int error;
    struct Call *outer;
} Call;

/* Declares `call`, which holds this rank's lock until the function returns. */
#define CALL(function)                                                                                       \
    Call call __attribute__((cleanup(call_leave)));                                                          \
    call_enter(&call, "MPI_" #function, __builtin_frame_address(0))

void call_enter(Call *call, const char *name, const void *frame);
void call_leave(Call *call);

/* Lets the rank's other threads call MPI while this one waits. */
void call_pause(void);
void call_resume(void);

/* Makes one of MPICH's blocking calls. */
#define UNLOCKED(name, arguments)                                                                            \
    __extension__({                                                                                          \
        call_pause();                                                                                        \
        int error = REAL(name) arguments;                                                                    \
        call_resume();                                                                                       \
        error;                                                                                               \
    })

typedef enum { STAGE_BEFORE, STAGE_RUNNING, STAGE_AFTER } CallStage;

extern CallStage mpi_stage;
extern Site finalize_site;
extern bool in_lab_case;
/* Whether a call is the lab driver's own, made around the student's code. */
bool is_drivers(const Site *site);
void require_running(const char *name);
void calls_begin(int thread_level);
/* Whether another thread of this rank could still call MPI. */
bool threads_may_call(void);
bool rank_has_one_thread(void);
void count_threads_before_init(void);

/* Counts one message that the call sends. */
void call_count_message(const Call *call, int64_t bytes);

/* A finding at the call's line. */
Finding call_finding(const Call *call, FindingKind kind, const char *idea);

/* Whether the program asked to handle errors itself. If so its handler has run, and call->error is set. */
bool program_takes_error(Call *call, int error_class);

/* Ends the rank with an mpi-error, unless the program takes the error. Returns false. */
bool call_refuse(Call *call, int error_class, const char *idea, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Checks a pointer to `count` items that MPI reads or fills: a status, a request, an array of counts. */
bool check_pointer(Call *call, const void *pointer, int count, size_t size, const char *what);

_Noreturn void report_mpich_error(int code);
_Noreturn void report_unmapped_buffer(void);

void device_uses_move(DeviceUses *to, DeviceUses *from);
void device_uses_end(DeviceUses *uses);

#endif
