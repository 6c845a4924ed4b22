/* This lab's part of `make bench`: some iterations on the 27-point Poisson matrix of a cube. The yardstick is
 * cuSPARSE's product alone, while all of the other code's kernels count: its dot products and updates too. */
#include "bench/by_suite.h"
#include "cg.h"

enum { ITERATIONS = 20 };

static Plan plan(int) {
    int side = bench_side(160, 3), size = side * side * side;
    double entries = pow(3 * side - 2, 3);
    /* A product in compressed rows: a value and a column for an entry; a start, p and q for a row. */
    double bytes = entries * (sizeof(double) + sizeof(int)) + size * (sizeof(int) + 2.0 * sizeof(double));
    bench_case("matrix=poisson,storage=symmetric,side=%d,rows=%d,iterations=%d", side, size, ITERATIONS);
    return Plan{bench_text("27-point Poisson on %d x %d x %d, %d iterations", side, side, side, ITERATIONS),
                2 * entries * ITERATIONS, bytes * ITERATIONS, 1.6 * bytes, 4 * bytes};
}

const Bench bench = {"cusparseSpMV", BENCH_FP64 | BENCH_MPI, 1, plan, BY_SUITE_BUT_FOR_THE_LIBRARY};

#ifdef BENCH_LIBRARY
#include <cusparse.h>

int conjugate_gradient(const Matrix *matrix, const double *b, double *, double, int iterations, MPI_Comm) {
    static cusparseHandle_t sparse;
    static int *starts, *columns, count;
    static double *values;
    int size = matrix->size;
    if (!sparse) { /* both triangles, in compressed rows */
        LIBRARY_CHECK(cusparseCreate(&sparse));
        Entry *both = HOST_ARRAY(Entry, 2 * matrix->entry_count);
        for (const Entry *entry = matrix->entries; entry < matrix->entries + matrix->entry_count; entry++) {
            both[count++] = *entry;
            if (entry->row != entry->column) both[count++] = Entry{entry->column, entry->row, entry->value};
        }
        CompressedRows rows = compress_rows(size, both, count);
        starts = rows.start, columns = HOST_ARRAY(int, count), values = HOST_ARRAY(double, count);
        for (int e = 0; e < count; e++)
            columns[e] = rows.entries[e].column, values[e] = rows.entries[e].value;
    }
    OnDevice<int> d_starts(size + 1, starts), d_columns(count, columns);
    OnDevice<double> d_values(count, values), d_p(size, b), d_q(size);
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
    for (int i = 0; i < iterations; i++) LIBRARY_TIMED(product(cusparseSpMV, d_space.items));
    LIBRARY_CHECK(cusparseDestroyDnVec(q));
    LIBRARY_CHECK(cusparseDestroyDnVec(p));
    LIBRARY_CHECK(cusparseDestroySpMat(a));
    return iterations;
}
#endif
