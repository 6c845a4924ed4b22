/* The entry points that start, complete, cancel and free requests. The eight waits and tests are one
 * operation on an array, which differs only in how many must finish and in whether it blocks. */
#include "rank/host/sanitizer.h"
#include "rank/mpi/message.h"
#include "rank/mpi/persistent.h"

typedef enum { NEED_ALL, NEED_ANY, NEED_SOME } Need;

typedef struct {
    Need need;
    int count;
    MPI_Request *handles;
    MPI_Status *statuses;
    int *indices;
    int settled; /* for NEED_ALL: those before this one are finished */
    int completed, error;
    bool any_active;
} RequestBatch;

static MPI_Status *status_slot(const RequestBatch *batch, int index) {
    return batch->statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &batch->statuses[index];
}

/* One of MPICH's own requests is completed at once, and `status` filled: only a real test makes it advance.
 */
static WaitProgress attempt_one(Call *call, MPI_Request *handle, MPI_Status *status, Wait *wait,
                                bool *active) {
    Request *request = request_find(call, *handle);
    *active = request && request->active;
    if (request) request->ignores_status = status == MPI_STATUS_IGNORE;
    if (request || call->error) return *active ? request_attempt(call, request, wait) : PROGRESS_DONE;
    if (*handle == MPI_REQUEST_NULL) return PROGRESS_DONE;
    int done = 0, index = 0;
    sanitizer_trusts_caller++;
    call->error = REAL(Testany)(1, handle, &index, &done, status);
    sanitizer_trusts_caller--;
    *active = !done || index != MPI_UNDEFINED;
    if (done) persistent_complete(call, *handle);
    return done || call->error ? PROGRESS_DONE : PROGRESS_WORKING;
}

static void retire(Call *call, RequestBatch *batch, int index) {
    Request *request = request_find(call, batch->handles[index]);
    if (request && request->active) {
        status_copy(status_slot(batch, batch->completed), &request->status);
        if (request->status.MPI_ERROR) batch->error = request->status.MPI_ERROR;
        request->active = false;
    }
    if (request && !request->persistent) {
        request_discard(request);
        batch->handles[index] = MPI_REQUEST_NULL;
    }
    if (call->error) batch->error = call->error;
    if (batch->indices) batch->indices[batch->completed] = index;
    batch->completed++;
}

static WaitProgress attempt_all(Call *call, void *subject, Wait *wait) {
    RequestBatch *batch = subject;
    for (bool active = false; batch->settled < batch->count; batch->settled++) {
        MPI_Status *status = status_slot(batch, batch->settled);
        WaitProgress progress = attempt_one(call, &batch->handles[batch->settled], status, wait, &active);
        if (progress != PROGRESS_DONE) return progress;
        if (!active && status != MPI_STATUS_IGNORE) status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    }
    for (int i = 0; i < batch->count; i++) retire(call, batch, i);
    return PROGRESS_DONE;
}

static WaitProgress attempt_some(Call *call, void *subject, Wait *wait) {
    RequestBatch *batch = subject;
    WaitProgress best = PROGRESS_BLOCKED;
    for (int i = 0; i < batch->count && !(batch->need == NEED_ANY && batch->completed); i++) {
        bool active = false;
        WaitProgress progress =
            attempt_one(call, &batch->handles[i], status_slot(batch, batch->completed), wait, &active);
        if (!active) continue;
        batch->any_active = true;
        if (progress > best) best = progress;
        if (progress == PROGRESS_DONE) retire(call, batch, i);
    }
    return batch->any_active ? best : PROGRESS_DONE;
}

/* Blocks unless it `tests`. `outcome` is the flag of a test, and the count of the "some" calls. */
static int complete(Call *call, RequestBatch batch, bool tests, int *outcome, bool many_statuses) {
    int results = batch.need == NEED_ANY ? 1 : batch.count;
    if (!check_pointer(call, batch.handles, batch.count, sizeof(MPI_Request), "requests") ||
        !check_status(call, batch.statuses, results) ||
        (batch.need != NEED_ALL && !check_pointer(call, batch.indices, results, sizeof(int), "indices")) ||
        ((tests || batch.need == NEED_SOME) && !check_pointer(call, outcome, 1, sizeof(int), "result")))
        return call->error;
    TryToFinish attempt = batch.need == NEED_ALL ? attempt_all : attempt_some;
    bool done = true;
    call->awaits_all = !tests && batch.need == NEED_ALL;
    if (tests)
        done = poll_once(call, attempt, &batch);
    else
        wait_until(call, attempt, &batch);
    if (batch.need == NEED_ANY && !batch.completed) {
        *batch.indices = MPI_UNDEFINED;
        if (done && batch.statuses != MPI_STATUS_IGNORE)
            status_set(batch.statuses, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    }
    int count = batch.any_active ? batch.completed : MPI_UNDEFINED;
    if (outcome) *outcome = batch.need == NEED_SOME ? count : done;
    return batch.error && many_statuses ? MPI_ERR_IN_STATUS : batch.error;
}

#define BATCH(need_, count_, handles_, statuses_, indices_)                                                  \
    (RequestBatch) {                                                                                         \
        .need = (need_), .count = (count_), .handles = (handles_), .statuses = (statuses_),                  \
        .indices = (indices_)                                                                                \
    }

ENTRY(Wait, MPI_Request *request, MPI_Status *status) {
    CALL(Wait);
    return complete(&call, BATCH(NEED_ALL, 1, request, status, NULL), false, NULL, false);
}

ENTRY(Test, MPI_Request *request, int *flag, MPI_Status *status) {
    CALL(Test);
    return complete(&call, BATCH(NEED_ALL, 1, request, status, NULL), true, flag, false);
}

ENTRY(Waitall, int count, MPI_Request requests[], MPI_Status *statuses) {
    CALL(Waitall);
    return complete(&call, BATCH(NEED_ALL, count, requests, statuses, NULL), false, NULL, true);
}

ENTRY(Testall, int count, MPI_Request requests[], int *flag, MPI_Status *statuses) {
    CALL(Testall);
    bool all_mpichs = check_pointer(&call, requests, count, sizeof(MPI_Request), "requests");
    for (int i = 0; i < count && all_mpichs; i++) all_mpichs = !request_find(&call, requests[i]);
    if (call.error) return call.error;
    if (all_mpichs) {
        int error = REAL(Testall)(count, requests, flag, statuses);
        for (int i = 0; !error && *flag && i < count; i++) persistent_complete(&call, requests[i]);
        return error;
    }
    return complete(&call, BATCH(NEED_ALL, count, requests, statuses, NULL), true, flag, true);
}

ENTRY(Waitany, int count, MPI_Request requests[], int *index, MPI_Status *status) {
    CALL(Waitany);
    return complete(&call, BATCH(NEED_ANY, count, requests, status, index), false, NULL, false);
}

ENTRY(Testany, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status) {
    CALL(Testany);
    return complete(&call, BATCH(NEED_ANY, count, requests, status, index), true, flag, false);
}

ENTRY(Waitsome, int count, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses) {
    CALL(Waitsome);
    return complete(&call, BATCH(NEED_SOME, count, requests, statuses, indices), false, outcount, true);
}

ENTRY(Testsome, int count, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses) {
    CALL(Testsome);
    return complete(&call, BATCH(NEED_SOME, count, requests, statuses, indices), true, outcount, true);
}

ENTRY(Request_get_status, MPI_Request request, int *flag, MPI_Status *status) {
    CALL(Request_get_status);
    Request *ours = request_find(&call, request);
    if (!ours || !ours->active) {
        int error = REAL(Request_get_status)(ours ? MPI_REQUEST_NULL : request, flag, status);
        if (!error && *flag) persistent_complete(&call, request);
        return error;
    }
    *flag = poll_once(&call, request_attempt, ours);
    if (*flag) status_copy(status, &ours->status);
    return MPI_SUCCESS;
}

static Request *find_by_pointer(Call *call, const MPI_Request *handle) {
    return check_pointer(call, handle, 1, sizeof(MPI_Request), "request") ? request_find(call, *handle)
                                                                          : NULL;
}

static int start(Call *call, MPI_Request *handle) {
    Request *request = find_by_pointer(call, handle);
    if (!request) return call->error || !persistent_start(call, *handle) ? call->error : REAL(Start)(handle);
    if (request->active) {
        call_refuse(call, MPI_ERR_REQUEST,
                    "Only a persistent request can be started, and only after its last use was completed.",
                    "is given a request that is still active");
        return call->error;
    }
    request->origin.site = call->site;
    if (message_start(call, request)) request_lend(request, &request->buffer, true);
    device_uses_move(&request->device_uses, &call->device_uses);
    return call->error;
}

ENTRY(Start, MPI_Request *request) {
    CALL(Start);
    return start(&call, request);
}

ENTRY(Startall, int count, MPI_Request requests[]) {
    CALL(Startall);
    check_pointer(&call, requests, count, sizeof(MPI_Request), "requests");
    for (int i = 0; i < count && !call.error; i++) call.error = start(&call, &requests[i]);
    return call.error;
}

static bool check_not_collective(Call *call, const Request *request) {
    return request->mode != MODE_COLLECTIVE ||
           call_refuse(call, MPI_ERR_REQUEST,
                       "A nonblocking collective can be ended only by a wait or a test.",
                       "is given the request of %s", request->origin.name);
}

ENTRY(Cancel, MPI_Request *request) {
    CALL(Cancel);
    Request *ours = find_by_pointer(&call, request);
    if (!ours) return call.error ? call.error : REAL(Cancel)(request);
    polling_interrupted();
    if (check_not_collective(&call, ours)) message_cancel(ours);
    return call.error;
}

ENTRY(Request_free, MPI_Request *request) {
    CALL(Request_free);
    Request *ours = find_by_pointer(&call, request);
    if (!ours && !call.error) persistent_forget(*request);
    if (!ours) return call.error ? call.error : REAL(Request_free)(request);
    if (!check_not_collective(&call, ours)) return call.error;
    request_abandon(ours);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}
