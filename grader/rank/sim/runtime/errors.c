/* Failed calls: the error code for the program, and a finding for the student. */
#include "rank/sim/runtime/runtime.h"

#include "base/features.h"
#include "rank/host/probe.h"
#include "rank/queue/refusals.h"

#include <stdarg.h>

static _Thread_local cudaError_t last_error;
static _Thread_local const char *call_name;

#define ERROR(name, text)                                                                                    \
    { name, #name, text }
static const struct {
    cudaError_t error;
    const char *name, *text;
} errors[] = {
    ERROR(cudaSuccess, "no error"),
    ERROR(cudaErrorInvalidValue, "invalid argument"),
    ERROR(cudaErrorMemoryAllocation, "out of memory"),
    ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    ERROR(cudaErrorNotReady, "device not ready"),
    ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    ERROR(cudaErrorHostMemoryAlreadyRegistered,
          "part or all of the requested memory range is already mapped"),
    ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"),
    ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"),
    ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"),
    ERROR(cudaErrorDeviceUninitialized, "invalid device context"),
    ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    ERROR(cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    ERROR(cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    ERROR(cudaErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"),
    ERROR(cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    ERROR(cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    ERROR(cudaErrorStreamCaptureImplicit,
          "operation would make the legacy stream depend on a capturing blocking stream"),
    ERROR(cudaErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"),
    ERROR(cudaErrorGraphExecUpdateFailure,
          "the graph update was not performed because it included changes which violated constraints "
          "specific to instantiated graph update"),
    ERROR(cudaErrorUnknown, "unknown error"),
};

static size_t row_of(cudaError_t error) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(errors) && errors[row].error != error) row++;
    return row;
}

const char *cudaGetErrorName(cudaError_t error) { return errors[row_of(error)].name; }
const char *cudaGetErrorString(cudaError_t error) { return errors[row_of(error)].text; }
cudaError_t cudaPeekAtLastError(void) {
    note_error_fetched();
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

static void begin_case(void) { last_error = cudaSuccess; }

__attribute__((constructor)) static void install(void) {
    checks_install();
    probe_listen(PROBE_CASE_BEGIN, begin_case);
}

const char *runtime_enter(const char *call) {
    kit_enter();
    streams_lock();
    const char *outer = call_name;
    if (!outer) call_name = call;
    return outer;
}

void runtime_leave(const char *const *outer_call) {
    if (!*outer_call) scheduler_run();
    call_name = *outer_call;
    streams_unlock(NULL);
    kit_leave();
}

/* Each function of the runtime and the driver that is defined nowhere else comes here: see refused_calls.sh.
 */
void refuse_unsupported_call(const char *name) {
    probe_unsupported(site_caller(), "%s", describe_nvidia_function(name).text);
}

const char *runtime_call(void) { return call_name; }

cudaError_t set_error(cudaError_t error) { return last_error = error; }

static Finding describe(FindingKind kind, const char *why, va_list arguments) {
    char reason[FINDING_TEXT];
    vsnprintf(reason, sizeof reason, why, arguments);
    Finding finding = {.kind = kind, .place = site_caller()};
    finding_say(finding.message, "%s failed: %s", call_name, reason);
    finding_say(finding.idea,
                "A CUDA call that fails does nothing, and says so only in the value that it returns.");
    return finding;
}

Finding refusal(FindingKind kind, const char *why, ...) {
    va_list arguments;
    va_start(arguments, why);
    Finding finding = describe(kind, why, arguments);
    va_end(arguments);
    return finding;
}

cudaError_t refuse_with(cudaError_t error, Finding *finding) {
    if (!finding->detail[0])
        finding_say(finding->detail, "it returned %s (\"%s\")", cudaGetErrorName(error),
                    cudaGetErrorString(error));
    report_failed_call(call_name, finding);
    return set_error(error);
}

cudaError_t refuse(cudaError_t error, const char *why, ...) {
    va_list arguments;
    va_start(arguments, why);
    Finding finding = describe(KIND_CUDA_ERROR, why, arguments);
    va_end(arguments);
    return refuse_with(error, &finding);
}
