/* This lab's part of `make bench`: some iterations on the 27-point Poisson matrix of a cube. The yardstick is
 * cuSPARSE's product alone, while all of the other code's kernels count: its dot products and updates too. */
#include "bench/bench.h"

#include "cg.h"

#include <math.h>

enum { FULL = 160, ITERATIONS = 20, POINTS = 27, CENTRE = POINTS / 2 };
static const double allowed_error = 1e-8; /* relative to the largest element of x */

static int side, size, iterations;
static Matrix poisson;
static double *right_side, *answer, *expected;

static Plan plan(int) {
    side = bench_side(FULL, 3);
    size = side * side * side;
    double entries = pow(3 * side - 2, 3);
    /* A product in compressed rows: a value and a column for an entry; a start, p and q for a row. */
    double bytes = entries * (sizeof(double) + sizeof(int)) + size * (sizeof(int) + 2.0 * sizeof(double));
    return Plan{bench_text("27-point Poisson on %d x %d x %d, %d iterations", side, side, side, ITERATIONS),
                2 * entries * ITERATIONS, bytes * ITERATIONS, 1.6 * bytes, 4 * bytes};
}

/* Calls visit(column, value) for the entries of a row, in order. */
template <typename Visit> static void for_entries(int row, Visit visit) {
    int x = row % side, y = row / side % side, z = row / side / side;
    for (int k = max(z - 1, 0); k <= min(z + 1, side - 1); k++)
        for (int j = max(y - 1, 0); j <= min(y + 1, side - 1); j++)
            for (int i = max(x - 1, 0); i <= min(x + 1, side - 1); i++) {
                int column = (k * side + j) * side + i;
                visit(column, column == row ? POINTS - 1.0 : -1.0);
            }
}

/* The iterations on the CPU, with multiply(p, q) for q = A p. */
template <typename Multiply> static void iterate(double *x, Multiply multiply) {
    double *r = HOST_ARRAY(double, 3 * size), *p = r + size, *q = p + size, rr = 0;
    for (int i = 0; i < size; i++) x[i] = 0, r[i] = p[i] = right_side[i], rr += r[i] * r[i];
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        multiply(p, q);
        double pq = 0, next_rr = 0;
#pragma omp parallel for reduction(+ : pq)
        for (int i = 0; i < size; i++) pq += p[i] * q[i];
#pragma omp parallel for reduction(+ : next_rr)
        for (int i = 0; i < size; i++) x[i] += rr / pq * p[i], r[i] -= rr / pq * q[i], next_rr += r[i] * r[i];
#pragma omp parallel for
        for (int i = 0; i < size; i++) p[i] = r[i] + next_rr / rr * p[i];
        rr = next_rr;
    }
    free(r);
}

static void multiply_on_cpu(const double *p, double *q) {
#pragma omp parallel for
    for (int row = 0; row < size; row++) {
        double sum = 0;
        for_entries(row, [&](int column, double value) { sum += value * p[column]; });
        q[row] = sum;
    }
}

static void draw(void) {
    poisson = Matrix{size, 0, true, HOST_ARRAY(Entry, (CENTRE + 1) * size)};
    right_side = HOST_ARRAY(double, size), answer = HOST_ARRAY(double, size),
    expected = HOST_ARRAY(double, size);
    for (int row = 0; row < size; row++) {
        right_side[row] = bench_real(0, row);
        for_entries(row, [&](int column, double value) {
            if (column <= row) poisson.entries[poisson.entry_count++] = Entry{row, column, value};
        });
    }
    if (bench_rank() == 0) iterate(expected, multiply_on_cpu);
}

static void reset(void) {
    for (int i = 0; i < size; i++) answer[i] = NAN;
}

static void call(void) {
    iterations = conjugate_gradient(&poisson, right_side, answer, 0, ITERATIONS, MPI_COMM_WORLD);
}

static void verify(void) {
    if (bench_rank() != 0) return;
    if (iterations != ITERATIONS) bench_wrong("%d iterations were done, and not %d", iterations, ITERATIONS);
    double largest = 0;
    for (int i = 0; i < size; i++) largest = fmax(largest, fabs(expected[i]));
    for (int i = 0; i < size; i++)
        if (!(fabs(answer[i] - expected[i]) <= allowed_error * largest))
            bench_wrong("with %d rows, x[%d] is %.12g, and should be %.12g", size, i, answer[i], expected[i]);
}

const Bench bench = {"cusparseSpMV", BENCH_FP64 | BENCH_MPI, 1, plan, draw, reset, call, verify};

#ifdef BENCH_LIBRARY
#include <cusparse.h>

int conjugate_gradient(const Matrix *, const double *, double *x, double, int, MPI_Comm) {
    static cusparseHandle_t sparse;
    static int *starts, *columns, count;
    static double *values;
    if (!sparse) {
        LIBRARY_CHECK(cusparseCreate(&sparse));
        starts = HOST_ARRAY(int, size + 1), columns = HOST_ARRAY(int, POINTS *size),
        values = HOST_ARRAY(double, POINTS *size);
        for (int row = 0; row < size; starts[++row] = count)
            for_entries(row,
                        [](int column, double value) { columns[count] = column, values[count++] = value; });
    }
    OnDevice<int> d_starts(size + 1, starts), d_columns(count, columns);
    OnDevice<double> d_values(count, values), d_p(size), d_q(size);
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t p, q;
    LIBRARY_CHECK(cusparseCreateCsr(&a, size, size, count, d_starts.items, d_columns.items, d_values.items,
                                    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                    CUDA_R_64F));
    LIBRARY_CHECK(cusparseCreateDnVec(&p, size, d_p.items, CUDA_R_64F));
    LIBRARY_CHECK(cusparseCreateDnVec(&q, size, d_q.items, CUDA_R_64F));

    const double one = 1, zero = 0;
    auto product = [&](auto function, auto last) {
        return function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, p, &zero, q, CUDA_R_64F,
                        CUSPARSE_SPMV_ALG_DEFAULT, last);
    };
    size_t bytes = 0;
    LIBRARY_CHECK(product(cusparseSpMV_bufferSize, &bytes));
    OnDevice<char> d_space(bytes + 1);
    LIBRARY_CHECK(product(cusparseSpMV_preprocess, d_space.items));
    iterate(x, [&](const double *h_p, double *h_q) {
        CUDA_CHECK(cudaMemcpy(d_p.items, h_p, d_p.bytes, cudaMemcpyHostToDevice));
        LIBRARY_TIMED(product(cusparseSpMV, d_space.items));
        d_q.download(h_q);
    });
    LIBRARY_CHECK(cusparseDestroyDnVec(q));
    LIBRARY_CHECK(cusparseDestroyDnVec(p));
    LIBRARY_CHECK(cusparseDestroySpMat(a));
    return ITERATIONS;
}
#endif
