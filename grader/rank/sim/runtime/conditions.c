/* The runtime's part in a case's conditions: it fails the call that the case names, and says which devices
 * ran kernels. */
#include "rank/sim/runtime/runtime.h"

#include "rank/host/probe.h"

/* Lab drivers ask this, to tell an error that was planned from one that was not. */
bool clinic_call_was_failed(void);

static int64_t turns;
static uint32_t devices_used;

bool clinic_call_was_failed(void) { return turns >= conditions_failing_turn(&probe_settings()->conditions); }

static void begin_case(void) { turns = devices_used = 0; }
__attribute__((constructor)) static void install(void) { probe_listen(PROBE_CASE_BEGIN, begin_case); }

void note_device_used(int device) {
    if (device_count() == 1 || devices_used >> device & 1) return;
    devices_used |= 1U << device;
    probe_event((RankEvent){.kind = EVENT_DEVICE_USED, .device = device});
}

/* A planned failure is no finding. As with a real one, the call does nothing and cudaGetLastError knows. A
 * call stands for its other forms too, so that a case does not depend on which one a student prefers. */
cudaError_t fail_if_planned(FailingCall call) {
    const Conditions *conditions = &probe_settings()->conditions;
    if (call != conditions->failing_call || ++turns != conditions_failing_turn(conditions))
        return cudaSuccess;
    return set_error(call == FAILING_MALLOC ? cudaErrorMemoryAllocation : cudaErrorUnknown);
}
