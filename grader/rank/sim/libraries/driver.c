/* The basic queries of the driver API, as programs that otherwise use the runtime make them. Its errors and
 * attributes have the runtime's numbers. A context is only its device. */
#include "rank/sim/runtime/runtime.h"

#include <cuda.h>
#include <stdio.h>

struct CUctx_st {
    int device;
};

static struct CUctx_st contexts[MOST_DEVICES];

#define SAME_AS(call)                                                                                        \
    ENTER;                                                                                                   \
    return (CUresult)(call)

CUresult cuInit(unsigned Flags) {
    SAME_AS(Flags ? refuse(cudaErrorInvalidValue, "its flags must be 0") : cudaSuccess);
}
CUresult cuDriverGetVersion(int *driverVersion) { SAME_AS(cudaDriverGetVersion(driverVersion)); }
CUresult cuDeviceGetCount(int *count) { SAME_AS(cudaGetDeviceCount(count)); }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { SAME_AS(check_device(*device = ordinal)); }
CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    SAME_AS(cudaDeviceGetAttribute(pi, (enum cudaDeviceAttr)attrib, dev));
}
CUresult cuDeviceGetPCIBusId(char *pciBusId, int len, CUdevice dev) {
    SAME_AS(cudaDeviceGetPCIBusId(pciBusId, len, dev));
}
CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice dev, CUdevice peerDev) {
    SAME_AS(cudaDeviceCanAccessPeer(canAccessPeer, dev, peerDev));
}
CUresult cuMemGetInfo(size_t *free, size_t *total) { SAME_AS(cudaMemGetInfo(free, total)); }
CUresult cuCtxGetDevice(CUdevice *device) { SAME_AS(cudaGetDevice(device)); }
CUresult cuCtxSynchronize(void) { SAME_AS(cudaDeviceSynchronize()); }
CUresult cuCtxSetCurrent(CUcontext ctx) { SAME_AS(ctx ? cudaSetDevice(ctx->device) : cudaSuccess); }
CUresult cuCtxDestroy(CUcontext ctx) {
    SAME_AS(ctx ? cudaSuccess : refuse(cudaErrorInvalidValue, "the context is a null pointer"));
}
CUresult cuDevicePrimaryCtxRelease(CUdevice dev) { SAME_AS(check_device(dev)); }

#define FROM_PROPERTIES(statement)                                                                           \
    ENTER;                                                                                                   \
    struct cudaDeviceProp card;                                                                              \
    cudaError_t error = cudaGetDeviceProperties(&card, dev);                                                 \
    if (!error) statement;                                                                                   \
    return (CUresult)error

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    FROM_PROPERTIES(snprintf(name, (size_t)len, "%s", card.name));
}
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev) { FROM_PROPERTIES(*uuid = card.uuid); }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) { FROM_PROPERTIES(*bytes = card.totalGlobalMem); }
CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice dev) {
    FROM_PROPERTIES((*major = card.major, *minor = card.minor));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    ENTER;
    cudaError_t error = check_device(dev);
    if (error) return (CUresult)error;
    contexts[dev].device = dev;
    *pctx = &contexts[dev];
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx) { SAME_AS(cuDevicePrimaryCtxRetain(pctx, current_device())); }

CUresult cuCtxCreate(CUcontext *pctx,
#if CUDA_VERSION >= 13000
                     __attribute__((unused)) CUctxCreateParams *ctxCreateParams,
#endif
                     unsigned flags, CUdevice dev) {
    ENTER;
    (void)flags;
    CUresult error = cuDevicePrimaryCtxRetain(pctx, dev);
    return error ? error : cuCtxSetCurrent(*pctx);
}

CUresult cuGetErrorString(CUresult error, const char **pStr) {
    *pStr = cudaGetErrorString((cudaError_t)error);
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr) {
    *pStr = error == CUDA_SUCCESS                ? "CUDA_SUCCESS"
            : error == CUDA_ERROR_INVALID_DEVICE ? "CUDA_ERROR_INVALID_DEVICE"
            : error == CUDA_ERROR_INVALID_VALUE  ? "CUDA_ERROR_INVALID_VALUE"
                                                 : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}
