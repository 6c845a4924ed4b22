/* The many spellings of copy and fill, each turned into a Transfer. */
#include "rank/sim/runtime/transfers.h"

/* Each call comes with and without Async. The parameters keep the names that the toolkit's header gives them.
 */
#define UNWRAP(...) __VA_ARGS__
#define BOTH_FORMS(name, parameters, ...)                                                                    \
    static cudaError_t run_##name(UNWRAP parameters, cudaStream_t stream, bool asynchronous);                \
    cudaError_t name(UNWRAP parameters) {                                                                    \
        ENTER;                                                                                               \
        return run_##name(__VA_ARGS__, NULL, false);                                                         \
    }                                                                                                        \
    cudaError_t name##Async(UNWRAP parameters, cudaStream_t stream) {                                        \
        ENTER;                                                                                               \
        return run_##name(__VA_ARGS__, stream, true);                                                        \
    }                                                                                                        \
    static cudaError_t run_##name(UNWRAP parameters, cudaStream_t stream, bool asynchronous)

#define RUN(...) run_transfer((Transfer){.stream = stream, .asynchronous = asynchronous, __VA_ARGS__})
#define FILLING .kind = cudaMemcpyHostToDevice, .fills = true, .value = value

BOTH_FORMS(cudaMemcpy, (void *dst, const void *src, size_t count, enum cudaMemcpyKind kind), dst, src, count,
           kind) {
    TRY(fail_if_planned(FAILING_MEMCPY));
    return RUN(.to.pointer = dst, .from.pointer = src, .width = count, .kind = kind);
}

BOTH_FORMS(cudaMemcpy2D,
           (void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
            enum cudaMemcpyKind kind),
           dst, dpitch, src, spitch, width, height, kind) {
    return RUN(.to = {dst, dpitch, 0}, .from = {src, spitch, 0}, .width = width, .more_rows = height - 1,
               .kind = kind);
}

BOTH_FORMS(cudaMemcpy3D, (const struct cudaMemcpy3DParms *p), p) {
    Transfer transfer = {.stream = stream, .asynchronous = asynchronous};
    TRY(describe_3d_copy(p, &transfer));
    return run_transfer(transfer);
}

BOTH_FORMS(cudaMemset, (void *devPtr, int value, size_t count), devPtr, value, count) {
    TRY(fail_if_planned(FAILING_MEMSET));
    return RUN(.to.pointer = devPtr, .width = count, FILLING);
}

BOTH_FORMS(cudaMemset2D, (void *devPtr, size_t pitch, int value, size_t width, size_t height), devPtr, pitch,
           value, width, height) {
    return RUN(.to = {devPtr, pitch, 0}, .width = width, .more_rows = height - 1, FILLING);
}

BOTH_FORMS(cudaMemset3D, (struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent),
           pitchedDevPtr, value, extent) {
    return RUN(.to = {pitchedDevPtr.ptr, pitchedDevPtr.pitch, pitchedDevPtr.pitch * pitchedDevPtr.ysize},
               .width = extent.width, .more_rows = extent.height - 1, .more_layers = extent.depth - 1,
               FILLING);
}

static cudaError_t symbol_pointer(const void *symbol, size_t offset, char **pointer) {
    TRY(cudaGetSymbolAddress((void **)pointer, symbol));
    *pointer += offset;
    return cudaSuccess;
}

BOTH_FORMS(cudaMemcpyToSymbol,
           (const void *symbol, const void *src, size_t count, size_t offset, enum cudaMemcpyKind kind),
           symbol, src, count, offset, kind) {
    char *variable = NULL;
    TRY(symbol_pointer(symbol, offset, &variable));
    return RUN(.to.pointer = variable, .from.pointer = src, .width = count, .kind = kind);
}

BOTH_FORMS(cudaMemcpyFromSymbol,
           (void *dst, const void *symbol, size_t count, size_t offset, enum cudaMemcpyKind kind), dst,
           symbol, count, offset, kind) {
    char *variable = NULL;
    TRY(symbol_pointer(symbol, offset, &variable));
    return RUN(.to.pointer = dst, .from.pointer = variable, .width = count, .kind = kind);
}

BOTH_FORMS(cudaMemcpyPeer, (void *dst, int dstDevice, const void *src, int srcDevice, size_t count), dst,
           dstDevice, src, srcDevice, count) {
    TRY(check_device(dstDevice));
    TRY(check_device(srcDevice));
    return RUN(.to.pointer = dst, .from.pointer = src, .width = count, .kind = cudaMemcpyDeviceToDevice);
}

/* An array's offsets and widths are in bytes here. */
static cudaError_t copy_rows(struct cudaMemcpy3DParms copy, size_t width, size_t height, cudaStream_t stream,
                             bool asynchronous) {
    size_t element = array_element_bytes(copy.dstArray ? copy.dstArray : copy.srcArray);
    if (!element)
        return refuse(cudaErrorInvalidResourceHandle, "the array was never allocated, or has been freed");
    if (width % element || copy.dstPos.x % element || copy.srcPos.x % element)
        return refuse(cudaErrorInvalidValue,
                      "its width and its offset are in bytes, and must be multiples of an element's %zu",
                      element);
    copy.dstPos.x /= element;
    copy.srcPos.x /= element;
    copy.extent = (struct cudaExtent){width / element, height, 1};
    return run_cudaMemcpy3D(&copy, stream, asynchronous);
}

#define COPY_ROWS(...)                                                                                       \
    copy_rows((struct cudaMemcpy3DParms){.kind = kind, __VA_ARGS__}, width, height, stream, asynchronous)

BOTH_FORMS(cudaMemcpy2DToArray,
           (cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t spitch, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           dst, wOffset, hOffset, src, spitch, width, height, kind) {
    return COPY_ROWS(.dstArray = dst, .dstPos = {wOffset, hOffset, 0},
                     .srcPtr = {(void *)src, spitch, width, height});
}

BOTH_FORMS(cudaMemcpy2DFromArray,
           (void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           dst, dpitch, src, wOffset, hOffset, width, height, kind) {
    return COPY_ROWS(.srcArray = (cudaArray_t)src, .srcPos = {wOffset, hOffset, 0},
                     .dstPtr = {dst, dpitch, width, height});
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, enum cudaMemcpyKind kind) {
    ENTER;
    return copy_rows((struct cudaMemcpy3DParms){.kind = kind,
                                                .dstArray = dst,
                                                .dstPos = {wOffsetDst, hOffsetDst, 0},
                                                .srcArray = (cudaArray_t)src,
                                                .srcPos = {wOffsetSrc, hOffsetSrc, 0}},
                     width, height, NULL, false);
}

/* These older forms take an array as its rows end to end. */
BOTH_FORMS(cudaMemcpyToArray,
           (cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src, size_t count,
            enum cudaMemcpyKind kind),
           dst, wOffset, hOffset, src, count, kind) {
    Side side = {0};
    TRY(array_side(dst, wOffset, hOffset, &side));
    return RUN(.to = side, .from.pointer = src, .width = count, .kind = kind);
}

BOTH_FORMS(cudaMemcpyFromArray,
           (void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset, size_t count,
            enum cudaMemcpyKind kind),
           dst, src, wOffset, hOffset, count, kind) {
    Side side = {0};
    TRY(array_side(src, wOffset, hOffset, &side));
    return RUN(.to.pointer = dst, .from = side, .width = count, .kind = kind);
}

BOTH_FORMS(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *p), p) {
    REQUIRE_POINTER(p);
    return run_cudaMemcpy3D(&(struct cudaMemcpy3DParms){p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
                                                        p->dstPos, p->dstPtr, p->extent,
                                                        cudaMemcpyDeviceToDevice},
                            stream, asynchronous);
}
