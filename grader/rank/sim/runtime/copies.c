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

static Side side_at(struct cudaPitchedPtr memory, struct cudaPos at) {
    size_t layer_pitch = memory.pitch * memory.ysize;
    return (Side){(char *)memory.ptr + at.z * layer_pitch + at.y * memory.pitch + at.x, memory.pitch,
                  layer_pitch};
}

BOTH_FORMS(cudaMemcpy3D, (const struct cudaMemcpy3DParms *p), p) {
    return RUN(.to = side_at(p->dstPtr, p->dstPos), .from = side_at(p->srcPtr, p->srcPos),
               .width = p->extent.width, .more_rows = p->extent.height - 1,
               .more_layers = p->extent.depth - 1, .kind = p->kind);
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
    return RUN(.to = side_at(pitchedDevPtr, (struct cudaPos){0}), .width = extent.width,
               .more_rows = extent.height - 1, .more_layers = extent.depth - 1, FILLING);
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
