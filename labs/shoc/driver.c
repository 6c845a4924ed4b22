/* The given half of the lab: every rank times each benchmark on its GPU and checks the result, and rank 0
 * prints the statistics. The grader's cases try the benchmarks, the stopwatch and the statistics one at a
 * time. */
#include "driver.h"

#include "cuda_check.h"
#include "reference.h"
#include "statistics.h"

enum { LONGEST = 1 << 26, USUAL_LENGTH = 1 << 12, MOST_PASSES = 1000, USUAL_PASSES = 5, ROUNDS = 1024 };

static Benchmark *const benchmarks[TESTS] = {bus_download, bus_readback, device_memory, max_flops,
                                             triad,        reduction,    scan};

/* With no h_items, an array of NaNs, so that an element that is never set stands out. */
static float *device_array(const float *h_items, size_t bytes) {
    void *d_items = NULL;
    CUDA_CHECK(cudaMalloc(&d_items, bytes));
    CUDA_CHECK(h_items ? cudaMemcpy(d_items, h_items, bytes, cudaMemcpyHostToDevice)
                       : cudaMemset(d_items, 0xFF, bytes));
    return d_items;
}

static Buffers buffers_new(const float *a, const float *b, int n, int rounds) {
    size_t bytes = (size_t)n * sizeof(float);
    void *h_pinned = NULL;
    CUDA_CHECK(cudaMallocHost(&h_pinned, bytes));
    memcpy(h_pinned, b, bytes);
    return (Buffers){n,
                     rounds,
                     h_pinned,
                     device_array(a, bytes),
                     device_array(b, bytes),
                     device_array(NULL, bytes),
                     device_array(NULL, bytes)};
}

static void buffers_free(const Buffers *buffers) {
    CUDA_CHECK(cudaFree(buffers->d_scratch));
    CUDA_CHECK(cudaFree(buffers->d_out));
    CUDA_CHECK(cudaFree((void *)buffers->d_b));
    CUDA_CHECK(cudaFree((void *)buffers->d_a));
    CUDA_CHECK(cudaFreeHost(buffers->h_pinned));
}

/* Brings a test's output to h_pinned. */
static const float *fetch_output(Test test, const Buffers *buffers, int count) {
    CUDA_CHECK(cudaDeviceSynchronize());
    if (test != BUS_READBACK)
        CUDA_CHECK(cudaMemcpy(buffers->h_pinned, buffers->d_out, (size_t)count * sizeof(float),
                              cudaMemcpyDeviceToHost));
    return buffers->h_pinned;
}

static bool output_is_right(Test test, const Buffers *buffers, const float *a, const float *b) {
    double *expected = CASE_ARRAY(double, buffers->n);
    int count = reference_output(test, a, b, buffers->n, buffers->rounds, expected);
    const float *output = fetch_output(test, buffers, count);
    bool right = true;
    for (int i = 0; i < count && right; i++)
        right = fabs(output[i] - expected[i]) <= allowed_error(test, buffers->rounds, expected[i]);
    return right;
}

/* Prints the test's row, and leaves each rank's own median in `medians` on rank 0. */
static void measure(Test test, const float *a, const float *b, int n, int passes, double *medians) {
    Buffers buffers = buffers_new(a, b, n, ROUNDS);
    double *rates = CASE_ARRAY(double, passes), amount = 0;
    time_benchmark(benchmarks[test], &buffers, &amount); /* a kernel's first launch also loads it */
    for (int pass = 0; pass < passes; pass++) {
        MPI_Barrier(MPI_COMM_WORLD); /* ranks that share a bus or a GPU should feel it */
        double seconds = time_benchmark(benchmarks[test], &buffers, &amount);
        rates[pass] = amount / seconds / 1e9;
    }
    bool right = output_is_right(test, &buffers, a, b);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_C_BOOL, MPI_LAND, MPI_COMM_WORLD);

    Summary mine = summarize(rates, passes, MPI_COMM_SELF), all = summarize(rates, passes, MPI_COMM_WORLD);
    MPI_Gather(&mine.median, 1, MPI_DOUBLE, medians, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (driver_rank() == 0)
        printf("%-14s %-7s %9.2f %9.2f %8.2f %9.2f %9.2f %5d %8d  %s\n", test_names[test],
               test == MAX_FLOPS ? "GFLOPS" : "GB/s", all.median, all.mean, all.deviation, all.least,
               all.most, all.mild, all.extreme, right ? "right" : "WRONG");
    buffers_free(&buffers);
}

static void run(int count, char **arguments) {
    int n = count > 0 ? driver_number("N", arguments[0], 1, LONGEST) : USUAL_LENGTH;
    int passes = count > 1 ? driver_number("PASSES", arguments[1], 1, MOST_PASSES) : USUAL_PASSES;
    int ranks = driver_ranks();
    float *a = CASE_ARRAY(float, n), *b = CASE_ARRAY(float, n);
    for (int i = 0; i < n; i++) {
        a[i] = i % 5 == 0;
        b[i] = i % 7;
    }
    double *medians = CASE_ARRAY(double, TESTS *ranks);
    if (driver_rank() == 0)
        printf("%-14s %-7s %9s %9s %8s %9s %9s %5s %8s  %s\n", "test", "units", "median", "mean", "stddev",
               "min", "max", "mild", "extreme", "result");
    for (Test test = 0; test < TESTS; test++) measure(test, a, b, n, passes, medians + test * ranks);
    for (int rank = 0; rank < ranks && driver_rank() == 0; rank++) {
        printf("medians on rank %d:", rank);
        for (Test test = 0; test < TESTS; test++) printf(" %.2f", medians[test * ranks + rank]);
        putchar('\n');
    }
}

static void solve_benchmark(Test test, const Buffers *buffers, Arrays *answer) {
    *ARRAY_ADD(answer, "the amount of work", double, 1) = benchmarks[test](buffers);
    int count = test == REDUCTION ? 1 : buffers->n;
    const float *output = fetch_output(test, buffers, count);
    double *kept = ARRAY_ADD(answer, test == BUS_READBACK ? "h_pinned" : "d_out", double, count);
    for (int i = 0; i < count; i++) kept[i] = output[i];
}

/* Events around the call of time_benchmark, and around the work inside it. However fast the GPU is, a true
 * time lies between the two spans. */
enum { CALL_START, WORK_START, WORK_END, CALL_END, MARKS };
static cudaEvent_t marks[MARKS];
static int calls;

static void queue_copies(const Buffers *buffers) {
    for (int round = 0; round < buffers->rounds; round++)
        CUDA_CHECK(cudaMemcpyAsync(buffers->d_out, buffers->h_pinned, (size_t)buffers->n * sizeof(float),
                                   cudaMemcpyHostToDevice, 0));
}

static double marked_benchmark(const Buffers *buffers) {
    calls++;
    CUDA_CHECK(cudaEventRecord(marks[WORK_START], 0));
    queue_copies(buffers);
    CUDA_CHECK(cudaEventRecord(marks[WORK_END], 0));
    return buffers->n;
}

static double seconds_between(int first, int last) {
    float milliseconds = 0;
    if (calls > 0) CUDA_CHECK(cudaEventElapsedTime(&milliseconds, marks[first], marks[last]));
    return milliseconds / 1e3;
}

static void solve_stopwatch(const Buffers *buffers, bool busy, Arrays *answer) {
    for (int i = 0; i < MARKS; i++) CUDA_CHECK(cudaEventCreate(&marks[i]));
    calls = 0;
    CUDA_CHECK(cudaDeviceSynchronize());
    if (busy) queue_copies(buffers);
    CUDA_CHECK(cudaEventRecord(marks[CALL_START], 0));
    double seconds = time_benchmark(marked_benchmark, buffers, ARRAY_ADD(answer, "*amount", double, 1));
    CUDA_CHECK(cudaEventRecord(marks[CALL_END], 0));
    CUDA_CHECK(cudaDeviceSynchronize());

    double times[] = {seconds_between(WORK_START, WORK_END), seconds, seconds_between(CALL_START, CALL_END)};
    ARRAY_PUT(answer, "times", double, times, 3);
    *ARRAY_ADD(answer, "the number of benchmark calls", long, 1) = calls;
    for (int i = 0; i < MARKS; i++) CUDA_CHECK(cudaEventDestroy(marks[i]));
}

static void solve_statistics(const Arrays *input, Arrays *answer) {
    Slice mine = driver_slice(ARRAY_COUNT(input, "samples", double), driver_rank());
    double *samples = CASE_ARRAY(double, mine.count);
    memcpy(samples, ARRAY(input, "samples", double) + mine.first, (size_t)mine.count * sizeof(double));
    Summary summary = summarize(samples, mine.count, MPI_COMM_WORLD);
    *ARRAY_ADD(answer, "the median", double, 1) = summary.median;
    *ARRAY_ADD(answer, "the mean", double, 1) = summary.mean;
    *ARRAY_ADD(answer, "the least sample", double, 1) = summary.least;
    *ARRAY_ADD(answer, "the greatest sample", double, 1) = summary.most;
    *ARRAY_ADD(answer, "the deviation", double, 1) = summary.deviation;
    *ARRAY_ADD(answer, "the count of mild outliers", double, 1) = summary.mild;
    *ARRAY_ADD(answer, "the count of extreme outliers", double, 1) = summary.extreme;
}

static void solve(const Arrays *input, Arrays *answer) {
    if (ARRAY(input, "samples", double)) {
        solve_statistics(input, answer);
        return;
    }
    Buffers buffers = buffers_new(ARRAY(input, "a", float), ARRAY(input, "b", float),
                                  ARRAY_COUNT(input, "a", float), *ARRAY(input, "rounds", int));
    if (ARRAY(input, "test", Test))
        solve_benchmark(*ARRAY(input, "test", Test), &buffers, answer);
    else
        solve_stopwatch(&buffers, *ARRAY(input, "busy", bool), answer);
    buffers_free(&buffers);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"shoc [N [PASSES]]", 0, 2, run, solve});
}
