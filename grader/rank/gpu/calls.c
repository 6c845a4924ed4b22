/* Failed calls, and the wrappers that only look for them. */
#include "rank/gpu/wrap.h"

#include "rank/host/probe.h"
#include "rank/queue/refusals.h"

static Site launched_at;

void note_launch(Site site) { launched_at = site; }
const Site *latest_launch(void) { return &launched_at; }

static bool is_kernel_fault(cudaError_t error) {
    return error == cudaErrorIllegalAddress ||
           (error >= cudaErrorAssert && error <= cudaErrorLaunchFailure &&
            error != cudaErrorHostMemoryAlreadyRegistered && error != cudaErrorHostMemoryNotRegistered);
}

cudaError_t check_result(const char *call, cudaError_t result) {
    if (result == cudaSuccess || result == cudaErrorNotReady || result == cudaErrorMemoryAllocation ||
        result == cudaErrorCudartUnloading)
        return result;
    Finding finding = {.kind = KIND_CUDA_ERROR, .place = site_caller()};
    finding_say(finding.message, "%s failed: %s", call, cudaGetErrorString(result));
    finding_say(finding.detail, "it returned %s", cudaGetErrorName(result));
    finding_say(finding.idea,
                "A CUDA call that fails does nothing, and says so only in the value that it returns.");
    if (!is_kernel_fault(result)) {
        report_failed_call(call, &finding);
        return result;
    }
    finding_say(finding.idea,
                "A kernel's fault is returned by whichever call comes next, and by every call after it. "
                "The simulator, which is the default back end, names the line inside the kernel.");
    finding_relate(&finding, site_place(&launched_at), "the latest launch before it was here");
    probe_fatal(&finding);
}

WRAPPER(cudaGetLastError, void) {
    note_error_fetched();
    return REAL(cudaGetLastError)();
}

WRAPPER(cudaPeekAtLastError, void) {
    note_error_fetched();
    return REAL(cudaPeekAtLastError)();
}

WRAPPER(cudaSetDevice, int device) { return CHECKED(cudaSetDevice, device); }
WRAPPER(cudaDeviceEnablePeerAccess, int peer, unsigned flags) {
    return CHECKED(cudaDeviceEnablePeerAccess, peer, flags);
}
WRAPPER(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr attribute, int device) {
    return CHECKED(cudaDeviceGetAttribute, value, attribute, device);
}
WRAPPER(cudaFuncSetAttribute, const void *kernel, enum cudaFuncAttribute attribute, int value) {
    return CHECKED(cudaFuncSetAttribute, kernel, attribute, value);
}
WRAPPER(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t size) {
    return CHECKED(cudaMemcpyPeer, to, to_device, from, from_device, size);
}
WRAPPER(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return CHECKED(cudaEventElapsedTime, milliseconds, start, end);
}

void gpu_work_begin(const GpuWork *work) {
    if (work->kind == GPU_COPY) copy_begin(work);
}

void gpu_work_end(const GpuWork *work, cudaError_t result) {
    if (work->kind == GPU_KERNEL)
        launch_end(work, result);
    else if (check_result(work->call, result) == cudaSuccess && work->kind == GPU_COPY && work->asynchronous)
        lend_pinned_sides(work);
}
