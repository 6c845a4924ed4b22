#include "rank/sim/libraries/blas.h"

#include "rank/host/host_time.h"
#include "rank/host/probe.h"
#include "rank/sim/checks/wording.h"
#include "rank/sim/machine/floats.h"
#include "rank/sim/runtime/arguments.h"
#include "rank/sim/time/kernel_time.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Work work;
    BlasTask call;
} BlasWork;

double blas_number_at(const void *bytes, PtxType type) {
    if (type.bits == 64) return *(const double *)bytes;
    if (type.class == PTX_SIGNED) return type.bits == 8 ? *(const int8_t *)bytes : *(const int32_t *)bytes;
    return type.bits == 32 ? *(const float *)bytes : float_unpack(*(const uint16_t *)bytes, type, 0);
}

static void put_number(void *bytes, PtxType type, double value) {
    if (type.bits == 64)
        *(double *)bytes = value;
    else if (type.class == PTX_SIGNED)
        *(int32_t *)bytes = (int32_t)(int64_t)value;
    else if (type.bits == 32)
        *(float *)bytes = (float)value;
    else
        *(uint16_t *)bytes = (uint16_t)float_pack(value, type, 0);
}

static RegionSpan element_span(const BlasMatrix *matrix, int64_t row, int64_t column) {
    return (RegionSpan){
        matrix->first.region,
        matrix->first.offset +
            (uint32_t)((row * matrix->row_step + column * matrix->column_step) * (matrix->type.bits / 8))};
}

static void report_unwritten(const Work *work, const BlasMatrix *matrix, int64_t offset) {
    Finding finding = {.kind = KIND_UNINITIALIZED, .place = site_place(&work->site)};
    finding_say(finding.message, "%s reads a part of %s that was never written", work->name, matrix->name);
    finding_say(finding.detail, "it reads %s",
                name_element(matrix->first.region, offset, matrix->type.bits / 8U).text);
    finding_say(finding.idea,
                "New device memory holds garbage. Check the copy that filled it, and the leading dimension: "
                "cuBLAS stores a matrix column by column. C is read too, unless beta is 0.");
    relate_region(&finding, matrix->first.region);
    probe_report(&finding);
}

typedef enum { READING, WRITING, WRITTEN } BlasUse;

/* Goes over the matrix in stretches of adjacent elements, so that the padding between its columns is left
 * alone. */
static void check_use(const Work *work, const BlasMatrix *matrix, BlasUse use) {
    bool by_rows = matrix->column_step == 1 && matrix->row_step != 1;
    int64_t length = by_rows ? matrix->columns : matrix->rows,
            lines = by_rows ? matrix->rows : matrix->columns;
    int64_t step = by_rows ? 1 : matrix->row_step,
            line_step = by_rows ? matrix->row_step : matrix->column_step;
    if (step == 1 && line_step == length) length *= lines, lines = length ? 1 : 0;
    for (int64_t line = 0; line < lines; line++)
        for (int64_t at = 0, run = step == 1 ? length : 1; at < length; at += run) {
            RegionSpan span = by_rows ? element_span(matrix, line, at) : element_span(matrix, at, line);
            uint32_t size = (uint32_t)run * matrix->type.bits / 8;
            if (use == WRITTEN)
                checks_filled(work, span, size);
            else
                use_span(work, span, size, use == WRITING);
            int64_t unwritten = use == READING ? first_unwritten_byte(span, size) : -1;
            if (unwritten < 0) continue;
            report_unwritten(work, matrix, unwritten);
            return;
        }
}

/* Column by column, with no padding. Zeros if the matrix does not count. */
static double *load(const Work *work, const BlasMatrix *matrix, bool counts) {
    double *values = allocate((size_t)(matrix->rows * matrix->columns), sizeof *values), *next = values;
    if (!counts) return values;
    check_use(work, matrix, READING);
    for (int64_t column = 0; column < matrix->columns; column++)
        for (int64_t row = 0; row < matrix->rows; row++)
            *next++ = blas_number_at(matrix->first.region->bytes + element_span(matrix, row, column).offset,
                                     matrix->type);
    return values;
}

static void store(const Work *work, const BlasMatrix *matrix, const double *values) {
    check_use(work, matrix, WRITING);
    for (int64_t column = 0; column < matrix->columns; column++)
        for (int64_t row = 0; row < matrix->rows; row++)
            put_number(matrix->first.region->bytes + element_span(matrix, row, column).offset, matrix->type,
                       *values++);
    check_use(work, matrix, WRITTEN);
}

static double scalar_value(const Work *work, const BlasScalar *scalar) {
    if (!scalar->place.first.region) return scalar->value;
    double *loaded = load(work, &scalar->place, true), value = *loaded;
    free(loaded);
    return value;
}

/* A panel of A stays in the cache while every column of B passes it. */
VECTORIZED_FMA static void multiply(int64_t m, int64_t n, int64_t k, const double *restrict a,
                                    const double *restrict b, double *restrict c) {
    enum { PANEL_ROWS = 256, PANEL_COLUMNS = 128, AT_ONCE = 4 };
    for (int64_t left = 0; left < k; left += PANEL_COLUMNS)
        for (int64_t top = 0; top < m; top += PANEL_ROWS) {
            int64_t right = left + PANEL_COLUMNS < k ? left + PANEL_COLUMNS : k,
                    bottom = top + PANEL_ROWS < m ? top + PANEL_ROWS : m;
            for (int64_t j = 0; j < n; j++) {
                int64_t p = left;
                for (; p + AT_ONCE <= right; p += AT_ONCE) {
                    const double *x = a + p * m, *y = b + j * k + p;
                    for (int64_t i = top; i < bottom; i++)
                        c[j * m + i] +=
                            x[i] * y[0] + x[m + i] * y[1] + x[2 * m + i] * y[2] + x[3 * m + i] * y[3];
                }
                for (; p < right; p++)
                    for (int64_t i = top; i < bottom; i++) c[j * m + i] += a[p * m + i] * b[j * k + p];
            }
        }
}

/* The latest product is kept, since programs repeat one to time it. */
static const double *product_of(const BlasTask *call, double **a, double **b) {
    static struct {
        double *a, *b, *product;
        int64_t m, n, k;
    } latest;
    int64_t m = call->a.rows, n = call->b.columns, k = call->a.columns;
    if (latest.product && latest.m == m && latest.n == n && latest.k == k &&
        memcmp(latest.a, *a, (size_t)(m * k) * sizeof **a) == 0 &&
        memcmp(latest.b, *b, (size_t)(k * n) * sizeof **b) == 0)
        return latest.product;
    free(latest.a);
    free(latest.b);
    free(latest.product);
    latest = (__typeof__(latest)){*a, *b, allocate((size_t)(m * n), sizeof(double)), m, n, k};
    multiply(m, n, k, *a, *b, latest.product);
    *a = *b = NULL;
    return latest.product;
}

static double summarize(BlasStep step, const double *values, int64_t count) {
    double sum = 0;
    int64_t best = 0;
    for (int64_t i = 0; i < count; i++) {
        sum += step == BLAS_NORM ? values[i] * values[i] : fabs(values[i]);
        if (step == BLAS_LARGEST_AT ? fabs(values[i]) > fabs(values[best])
                                    : fabs(values[i]) < fabs(values[best]))
            best = i;
    }
    return step == BLAS_NORM ? sqrt(sum) : step == BLAS_ABSOLUTE_SUM ? sum : (double)(best + (count > 0));
}

static bool advance(Work *work) {
    const BlasTask *call = &((BlasWork *)work)->call;
    host_time_pause();
    double alpha = scalar_value(work, &call->alpha), beta = scalar_value(work, &call->beta);
    bool multiplies = call->step == BLAS_PRODUCT;
    double *a = load(work, &call->a, alpha != 0), *b = load(work, &call->b, (multiplies ? alpha : beta) != 0),
           *c = load(work, &call->c, call->step == BLAS_SWAP || (multiplies && beta != 0));
    int64_t count = call->c.rows * call->c.columns;
    const double *product = multiplies ? product_of(call, &a, &b) : NULL;
    for (int64_t i = 0; call->step <= BLAS_PRODUCT && i < count; i++)
        c[i] = multiplies  ? alpha * product[i] + beta * c[i]
               : beta != 0 ? alpha * a[i] + beta * b[i]
                           : alpha * a[i];
    if (call->step > BLAS_SWAP) *c = summarize(call->step, a, call->a.rows);
    if (call->step == BLAS_SWAP) store(work, &call->a, c);
    if (call->host_result)
        put_number(call->host_result, call->c.type, *c);
    else
        store(work, &call->c, call->step == BLAS_SWAP ? a : c);
    double bytes = (double)((call->a.rows * call->a.columns + call->b.rows * call->b.columns + count) *
                            call->c.type.bits) /
                   8;
    work->end +=
        library_time(bytes, multiplies ? 2 * (double)(count * call->a.columns) : 0, call->a.type.bits);
    free(a);
    free(b);
    free(c);
    host_time_resume();
    return true;
}

static void enqueue(const GpuTask *task, Stream *stream) {
    BlasWork *item = allocate(1, sizeof *item);
    item->call = *(const BlasTask *)task;
    item->work = (Work){.name = item->call.name,
                        .site = item->call.site,
                        .advance = advance,
                        .kind = SPAN_KERNEL,
                        .engine = ENGINE_COMPUTE,
                        .share = 1};
    scheduler_enqueue(stream, &item->work);
}

cudaError_t blas_submit(Stream *stream, BlasTask task) {
    task.task = (GpuTask){sizeof task, cudaGraphNodeTypeKernel, enqueue};
    task.name = runtime_call();
    task.site = site_here();
    return submit(stream, &task.task);
}
