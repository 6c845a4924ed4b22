/* cuBLAS: its handles, and each routine's arguments, checked and turned into a step of blas.h. */
#include "rank/host/probe.h"
#include "rank/sim/libraries/blas.h"
#include "rank/sim/libraries/include/cublas_v2.h"
#include "rank/sim/runtime/arguments.h"
#include "rank/sim/runtime/transfers.h"

#include <stdlib.h>

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
};

/* A routine's arguments as they are taken. After the first bad one, the rest are not looked at. */
typedef struct {
    cublasHandle_t handle;
    cublasStatus_t status;
    BlasTask task;
} Routine;

static const PtxType type_of_float = {PTX_FLOAT, 32, false}, type_of_double = {PTX_FLOAT, 64, false},
                     type_of_half = {PTX_FLOAT, 16, false}, type_of_int = {PTX_SIGNED, 32, false};
static Map handles;

/* The header gives most functions a suffix that the program never wrote. */
#define ENTER_AS(name)                                                                                       \
    __attribute__((cleanup(runtime_leave), unused)) const char *outer_call = runtime_enter(name)

static void reject(Routine *routine, cublasStatus_t status, Phrase why, const char *idea) {
    if (routine->status) return;
    routine->status = status;
    Finding finding = refusal(KIND_CUDA_ERROR, "%s", why.text);
    finding_say(finding.detail, "it returned %s", cublasGetStatusName(status));
    finding_say(finding.idea, "%s", idea);
    probe_report(&finding);
}

static Routine begin(cublasHandle_t handle, BlasStep step) {
    Routine routine = {.handle = handle, .task = {.step = step, .alpha.value = 1}};
    if (!map_get(&handles, (uintptr_t)handle).number)
        reject(&routine, CUBLAS_STATUS_NOT_INITIALIZED,
               phrase("the handle was never created, or has been destroyed"),
               "A handle is valid from cublasCreate until cublasDestroy.");
    return routine;
}

/* A negative step starts from the far end. */
static BlasMatrix place(Routine *routine, const char *name, const void *start, BlasMatrix matrix) {
    size_t size = matrix.type.bits / 8U;
    matrix.name = name;
    if (matrix.rows < 0 || matrix.columns < 0)
        reject(routine, CUBLAS_STATUS_INVALID_VALUE, phrase("%s has a negative size", name),
               "A size is a number of elements.");
    if (routine->status || !matrix.rows || !matrix.columns) return matrix;
    int64_t last = (matrix.rows - 1) * llabs(matrix.row_step) + (matrix.columns - 1) * matrix.column_step;
    if (!locate_argument(name, start, (size_t)(last + 1) * size, &matrix.first))
        routine->status = CUBLAS_STATUS_EXECUTION_FAILED;
    if (matrix.row_step < 0) matrix.first.offset += (uint32_t)((size_t)last * size);
    return matrix;
}

static BlasMatrix vector(Routine *routine, const char *name, const void *start, PtxType type, int n,
                         int step) {
    return place(routine, name, start,
                 (BlasMatrix){.type = type, .rows = n > 0 ? n : 0, .columns = 1, .row_step = step});
}

static BlasMatrix transposed(BlasMatrix matrix) {
    return (BlasMatrix){matrix.name, matrix.first,       matrix.type,    matrix.columns,
                        matrix.rows, matrix.column_step, matrix.row_step};
}

/* `rows` and `columns` are those after the operation. */
static BlasMatrix matrix(Routine *routine, const char *name, const void *start, PtxType type,
                         cublasOperation_t operation, int rows, int columns, int leading) {
    bool flips = operation != CUBLAS_OP_N;
    BlasMatrix stored = {.type = type,
                         .rows = flips ? columns : rows,
                         .columns = flips ? rows : columns,
                         .row_step = 1,
                         .column_step = leading};
    if (leading < stored.rows || leading < 1)
        reject(routine, CUBLAS_STATUS_INVALID_VALUE,
               phrase("the leading dimension of %s is %d, and %s is stored with %d rows", name, leading, name,
                      (int)stored.rows),
               "cuBLAS stores a matrix column by column, and the leading dimension is the distance from one "
               "column to the next. A matrix that C stores row by row is, to cuBLAS, its transpose.");
    stored = place(routine, name, start, stored);
    return flips ? transposed(stored) : stored;
}

static bool is_on_host(Routine *routine, const char *name, const void *pointer) {
    if (routine->status || routine->handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return false;
    if (pointer && pointer_info(pointer).kind != MEMORY_DEVICE) return true;
    reject(
        routine, CUBLAS_STATUS_INVALID_VALUE,
        phrase(pointer ? "%s points to device memory" : "%s is a null pointer", name),
        "A scalar is passed by the address of a host variable, unless cublasSetPointerMode says otherwise.");
    return false;
}

static BlasScalar scalar(Routine *routine, const char *name, const void *pointer, PtxType type) {
    if (is_on_host(routine, name, pointer)) return (BlasScalar){.value = blas_number_at(pointer, type)};
    return (BlasScalar){.place = vector(routine, name, pointer, type, 1, 1)};
}

static void take_result(Routine *routine, void *result, PtxType type) {
    if (is_on_host(routine, "the result", result)) routine->task.host_result = result;
    routine->task.c = routine->task.host_result ? (BlasMatrix){.type = type, .rows = 1, .columns = 1}
                                                : vector(routine, "the result", result, type, 1, 1);
}

/* A result on the host is waited for. */
static cublasStatus_t finish(const Routine *routine) {
    Stream *stream = NULL;
    if (routine->status) return routine->status;
    bool waits = routine->task.host_result != NULL;
    if (find_stream(routine->handle->stream, &stream) || (waits && refuse_during_capture(stream)) ||
        blas_submit(stream, routine->task))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    if (waits) wait_for_stream(stream);
    return CUBLAS_STATUS_SUCCESS;
}

typedef struct {
    const void *start;
    PtxType type;
    int leading;
} GemmMatrix;

static cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                           int n, int k, PtxType scalars, const void *alpha, const void *beta, GemmMatrix a,
                           GemmMatrix b, GemmMatrix c) {
    Routine routine = begin(handle, BLAS_PRODUCT);
    routine.task.a = matrix(&routine, "A", a.start, a.type, transa, m, k, a.leading);
    routine.task.b = matrix(&routine, "B", b.start, b.type, transb, k, n, b.leading);
    routine.task.c = matrix(&routine, "C", c.start, c.type, CUBLAS_OP_N, m, n, c.leading);
    routine.task.alpha = scalar(&routine, "alpha", alpha, scalars);
    routine.task.beta = scalar(&routine, "beta", beta, scalars);
    return finish(&routine);
}

static cublasStatus_t summary(cublasHandle_t handle, BlasStep step, int n, const void *x, PtxType type,
                              int incx, void *result) {
    Routine routine = begin(handle, step);
    routine.task.a = vector(&routine, "x", x, type, incx > 0 ? n : 0, incx);
    take_result(&routine, result, step >= BLAS_LARGEST_AT ? type_of_int : type);
    return finish(&routine);
}

/* The arrays of pointers are on the device, and must have been filled by now. */
static bool read_pointers(cublasHandle_t handle, const void *const arrays[static 3], int batches, int batch,
                          const void *found[static 3]) {
    Stream *stream = NULL;
    if (begin(handle, BLAS_PRODUCT).status || find_stream(handle->stream, &stream)) return false;
    scheduler_finish(stream_clock(stream));
    for (int i = 0; i < 3; i++) {
        RegionSpan span;
        if (!locate_argument("an array of pointers", arrays[i], (size_t)batches * sizeof(void *), &span))
            return false;
        found[i] = ((const void *const *)(span.region->bytes + span.offset))[batch];
    }
    return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define ROUTINE(name, suffix, step, parameters, ...)                                                         \
    cublasStatus_t name##suffix parameters {                                                                 \
        ENTER_AS(#name);                                                                                     \
        Routine routine = begin(handle, step);                                                               \
        BlasTask *task = &routine.task;                                                                      \
        __VA_ARGS__;                                                                                         \
        return finish(&routine);                                                                             \
    }
#define SUMMARY(name, step, T, Result)                                                                       \
    cublasStatus_t name##_v2(cublasHandle_t handle, int n, const T *x, int incx, Result *result) {           \
        ENTER_AS(#name);                                                                                     \
        return summary(handle, step, n, x, type_of_##T, incx, result);                                       \
    }
#define VECTOR(T, x, n) vector(&routine, #x, x, type_of_##T, n, inc##x)
#define MATRIX(T, A, operation, rows, columns, leading)                                                      \
    matrix(&routine, #A, A, type_of_##T, operation, rows, columns, leading)
#define SCALAR(T, name) task->name = scalar(&routine, #name, name, type_of_##T)
#define GEMM_SHAPE                                                                                           \
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k
#define GEMM(T, A, B, C)                                                                                     \
    gemm(handle, transa, transb, m, n, k, type_of_##T, alpha, beta, (GemmMatrix){A, type_of_##T, lda},       \
         (GemmMatrix){B, type_of_##T, ldb}, (GemmMatrix){C, type_of_##T, ldc})

/* clang-format off */
#define ROUTINES(P, p, T) \
    ROUTINE(cublas##P##axpy, _v2, BLAS_SUM, (cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y, int incy), \
            SCALAR(T, alpha); task->a = VECTOR(T, x, n); task->b = task->c = VECTOR(T, y, n); task->beta.value = 1) \
    ROUTINE(cublas##P##scal, _v2, BLAS_SUM, (cublasHandle_t handle, int n, const T *alpha, T *x, int incx), \
            SCALAR(T, alpha); task->a = task->b = task->c = VECTOR(T, x, incx > 0 ? n : 0); task->b.columns = 0) \
    ROUTINE(cublas##P##copy, _v2, BLAS_SUM, (cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy), \
            task->a = VECTOR(T, x, n); task->c = VECTOR(T, y, n)) \
    ROUTINE(cublas##P##swap, _v2, BLAS_SWAP, (cublasHandle_t handle, int n, T *x, int incx, T *y, int incy), \
            task->a = VECTOR(T, x, n); task->c = VECTOR(T, y, n)) \
    ROUTINE(cublas##P##dot, _v2, BLAS_PRODUCT, (cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy, T *result), \
            task->a = transposed(VECTOR(T, x, n)); task->b = VECTOR(T, y, n); take_result(&routine, result, type_of_##T)) \
    ROUTINE(cublas##P##gemv, _v2, BLAS_PRODUCT, (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T *alpha, \
            const T *A, int lda, const T *x, int incx, const T *beta, T *y, int incy), \
            int rows = trans == CUBLAS_OP_N ? m : n; int columns = trans == CUBLAS_OP_N ? n : m; SCALAR(T, alpha); SCALAR(T, beta); \
            task->a = MATRIX(T, A, trans, rows, columns, lda); task->b = VECTOR(T, x, columns); task->c = VECTOR(T, y, rows)) \
    ROUTINE(cublas##P##ger, _v2, BLAS_PRODUCT, (cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx, \
            const T *y, int incy, T *A, int lda), \
            SCALAR(T, alpha); task->a = VECTOR(T, x, m); task->b = transposed(VECTOR(T, y, n)); \
            task->c = MATRIX(T, A, CUBLAS_OP_N, m, n, lda); task->beta.value = 1) \
    ROUTINE(cublas##P##geam, , BLAS_SUM, (cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
            const T *alpha, const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc), \
            SCALAR(T, alpha); SCALAR(T, beta); task->a = MATRIX(T, A, transa, m, n, lda); \
            if (task->beta.value != 0 || task->beta.place.rows) task->b = MATRIX(T, B, transb, m, n, ldb); \
            task->c = MATRIX(T, C, CUBLAS_OP_N, m, n, ldc)) \
    SUMMARY(cublas##P##nrm2, BLAS_NORM, T, T) SUMMARY(cublas##P##asum, BLAS_ABSOLUTE_SUM, T, T) \
    SUMMARY(cublasI##p##amax, BLAS_LARGEST_AT, T, int) SUMMARY(cublasI##p##amin, BLAS_SMALLEST_AT, T, int) \
    cublasStatus_t cublas##P##gemm_v2(GEMM_SHAPE, const T *alpha, const T *A, int lda, const T *B, int ldb, const T *beta, T *C, int ldc) { \
        ENTER_AS("cublas" #P "gemm"); \
        return GEMM(T, A, B, C); \
    } \
    cublasStatus_t cublas##P##gemmStridedBatched(GEMM_SHAPE, const T *alpha, const T *A, int lda, long long strideA, const T *B, \
                                                 int ldb, long long strideB, const T *beta, T *C, int ldc, long long strideC, int batches) { \
        ENTER; \
        cublasStatus_t status = CUBLAS_STATUS_SUCCESS; \
        for (int i = 0; i < batches && !status; i++) status = GEMM(T, A + i * strideA, B + i * strideB, C + i * strideC); \
        return status; \
    } \
    cublasStatus_t cublas##P##gemmBatched(GEMM_SHAPE, const T *alpha, const T *const A[], int lda, const T *const B[], int ldb, \
                                          const T *beta, T *const C[], int ldc, int batches) { \
        ENTER; \
        cublasStatus_t status = CUBLAS_STATUS_SUCCESS; \
        const void *found[3]; \
        for (int i = 0; i < batches && !status; i++) \
            status = read_pointers(handle, (const void *[]){A, B, C}, batches, i, found) ? GEMM(T, found[0], found[1], found[2]) \
                                                                                         : CUBLAS_STATUS_EXECUTION_FAILED; \
        return status; \
    }
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

ROUTINES(S, s, float)
ROUTINES(D, d, double)

cublasStatus_t cublasHgemm(GEMM_SHAPE, const CUBLAS_HALF *alpha, const CUBLAS_HALF *A, int lda,
                           const CUBLAS_HALF *B, int ldb, const CUBLAS_HALF *beta, CUBLAS_HALF *C, int ldc) {
    ENTER;
    return GEMM(half, A, B, C);
}

static PtxType type_named(cudaDataType type) {
    static const PtxType types[] = {
        [CUDA_R_32F] = {PTX_FLOAT, 32, false}, [CUDA_R_64F] = {PTX_FLOAT, 64, false},
        [CUDA_R_16F] = {PTX_FLOAT, 16, false}, [CUDA_R_16BF] = {PTX_BFLOAT, 16, false},
        [CUDA_R_8I] = {PTX_SIGNED, 8, false},  [CUDA_R_32I] = {PTX_SIGNED, 32, false}};
    if ((size_t)type >= COUNT_OF(types) || !types[type].bits)
        probe_unsupported(site_caller(), "cuBLAS on complex numbers, or on floats of under 16 bits");
    return types[type];
}

cublasStatus_t cublasGemmEx(GEMM_SHAPE, const void *alpha, const void *A, cudaDataType Atype, int lda,
                            const void *B, cudaDataType Btype, int ldb, const void *beta, void *C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
    ENTER;
    (void)algorithm;
    /* Each pedantic type is the plain one plus 1. From C, a program may give a data type here. */
    int plain = compute < CUBLAS_COMPUTE_16F ? 0 : (int)compute & ~1;
    PtxType scalars = !plain                        ? type_named((cudaDataType)compute)
                      : plain == CUBLAS_COMPUTE_16F ? type_of_half
                      : plain == CUBLAS_COMPUTE_64F ? type_of_double
                      : plain == CUBLAS_COMPUTE_32I ? type_of_int
                                                    : type_of_float;
    Routine routine = begin(handle, BLAS_PRODUCT);
    if (Atype != Btype || Ctype == CUDA_R_8I)
        reject(&routine, CUBLAS_STATUS_NOT_SUPPORTED, phrase("cuBLAS has no product of these types"),
               "A and B must be of one type, and C of that type or the one that is computed in.");
    if (routine.status) return routine.status;
    return gemm(handle, transa, transb, m, n, k, scalars, alpha, beta,
                (GemmMatrix){A, type_named(Atype), lda}, (GemmMatrix){B, type_named(Btype), ldb},
                (GemmMatrix){C, type_named(Ctype), ldc});
}

cublasStatus_t cublasSgemmEx(GEMM_SHAPE, const float *alpha, const void *A, cudaDataType Atype, int lda,
                             const void *B, cudaDataType Btype, int ldb, const float *beta, void *C,
                             cudaDataType Ctype, int ldc) {
    ENTER;
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype,
                        ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    ENTER;
    *handle = allocate(1, sizeof **handle);
    map_slot(&handles, (uintptr_t)*handle)->number = true;
    return CUBLAS_STATUS_SUCCESS;
}

#define ON_HANDLE(name, suffix, parameters, ...)                                                             \
    cublasStatus_t name##suffix parameters {                                                                 \
        ENTER_AS(#name);                                                                                     \
        cublasStatus_t status = begin(handle, BLAS_SUM).status;                                              \
        if (!status) __VA_ARGS__;                                                                            \
        return status;                                                                                       \
    }
/* Destroying a handle frees device memory, and so waits. */
ON_HANDLE(cublasDestroy, _v2, (cublasHandle_t handle), wait_for_device(current_device()),
          map_slot(&handles, (uintptr_t)handle)->number = false)
ON_HANDLE(cublasGetVersion, _v2, (cublasHandle_t handle, int *version), *version = CUBLAS_VERSION)
ON_HANDLE(cublasSetStream, _v2, (cublasHandle_t handle, cudaStream_t stream), handle->stream = stream)
ON_HANDLE(cublasGetStream, _v2, (cublasHandle_t handle, cudaStream_t *stream), *stream = handle->stream)
ON_HANDLE(cublasSetPointerMode, _v2, (cublasHandle_t handle, cublasPointerMode_t mode),
          handle->pointer_mode = mode)
ON_HANDLE(cublasGetPointerMode, _v2, (cublasHandle_t handle, cublasPointerMode_t *mode),
          *mode = handle->pointer_mode)
ON_HANDLE(cublasSetMathMode, , (cublasHandle_t handle, cublasMath_t mode), (void)mode)
ON_HANDLE(cublasSetWorkspace, _v2, (cublasHandle_t handle, void *workspace, size_t size), (void)workspace,
          (void)size)

static cublasStatus_t copy_columns(int rows, int columns, int size, const void *from, int from_ld, void *to,
                                   int to_ld, enum cudaMemcpyKind kind, const cudaStream_t *stream) {
    Routine routine = {0};
    if (rows < 0 || columns < 0 || size <= 0 || from_ld <= 0 || to_ld <= 0)
        reject(&routine, CUBLAS_STATUS_INVALID_VALUE, phrase("a size or a step is not positive"),
               "The sizes and the steps count elements, and the element's own size is in bytes.");
    if (routine.status) return routine.status;
    if (from_ld == rows && to_ld == rows) rows *= columns, columns = 1;
    size_t bytes = (size_t)size;
    Transfer transfer = {.to = {to, (size_t)to_ld * bytes, 0},
                         .from = {from, (size_t)from_ld * bytes, 0},
                         .width = (size_t)rows * bytes,
                         .more_rows = (size_t)columns - 1,
                         .kind = kind,
                         .asynchronous = stream != NULL,
                         .stream = stream ? *stream : NULL};
    return run_transfer(transfer) ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define COPY_FORMS(name, kind, rows, columns, from_ld, to_ld, ...)                                           \
    cublasStatus_t name(__VA_ARGS__, int size, const void *from, int from_ld, void *to, int to_ld) {         \
        ENTER;                                                                                               \
        return copy_columns(rows, columns, size, from, from_ld, to, to_ld, kind, NULL);                      \
    }                                                                                                        \
    cublasStatus_t name##Async(__VA_ARGS__, int size, const void *from, int from_ld, void *to, int to_ld,    \
                               cudaStream_t stream) {                                                        \
        ENTER;                                                                                               \
        return copy_columns(rows, columns, size, from, from_ld, to, to_ld, kind, &stream);                   \
    }
COPY_FORMS(cublasSetVector, cudaMemcpyHostToDevice, 1, n, from_step, to_step, int n)
COPY_FORMS(cublasGetVector, cudaMemcpyDeviceToHost, 1, n, from_step, to_step, int n)
COPY_FORMS(cublasSetMatrix, cudaMemcpyHostToDevice, rows, columns, from_ld, to_ld, int rows, int columns)
COPY_FORMS(cublasGetMatrix, cudaMemcpyDeviceToHost, rows, columns, from_ld, to_ld, int rows, int columns)

#define STATUS(name, text)                                                                                   \
    { CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text }
static const struct {
    cublasStatus_t status;
    const char *name, *text;
} statuses[] = {STATUS(SUCCESS, "success"),
                STATUS(NOT_INITIALIZED, "the library was not initialized"),
                STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
                STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
                STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
                STATUS(NOT_SUPPORTED, "the requested functionality is not supported")};

static size_t row_of(cublasStatus_t status) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(statuses) && statuses[row].status != status) row++;
    return row;
}

const char *cublasGetStatusName(cublasStatus_t status) { return statuses[row_of(status)].name; }
const char *cublasGetStatusString(cublasStatus_t status) { return statuses[row_of(status)].text; }
