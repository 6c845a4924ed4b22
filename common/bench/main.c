/* Times one workload of a lab. `clinic bench` runs this as: PROGRAM FOLDER, where FOLDER/order.json has
 *
 *     peaks      true to measure the card, and do nothing else
 *     workload, seed
 *     shrink     how many times the input is quartered; negative for as few as memory allows
 *     trial      true for sides that are odd, and one timed call
 *     limit      the seconds that one call may take
 *
 * It leaves there result.json; or `wrong`, with what was amiss; or `signal`, with the number as one byte. */
#include "bench/bench.h"
#include "bench/card.h"
#include "driver.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_CALLS = 15,
    ENOUGH_CALLS = 3,
    ENOUGH_SECONDS = 2,
    MOST_SECONDS = 8,
    MOST_SHRINKS = 4,
    LINE = 256
};
static const double usable_share = 0.9;

static const char *folder, *signal_path;
static int peaks_only, workload, shrink, trial, limit, rank, ranks;
static json_int_t seed;
static bool clock_runs;
static Reading reading;

int bench_rank(void) { return rank; }
int bench_ranks(void) { return ranks; }
uint64_t bench_seed(void) { return (uint64_t)seed; }

int bench_side(int full, int dimensions) {
    int side = (int)lround(full * pow(4, -(double)shrink / dimensions));
    return trial ? (side - 2) | 1 : side;
}

double bench_real(int array, uint64_t index) {
    uint64_t bits = (((uint64_t)seed << 8) + (uint64_t)array + 1) * 0xD1342543DE82EF95U + index;
    for (int round = 0; round < 3; round++) bits = (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U;
    return (double)(int64_t)(bits >> 11) * 0x1p-53 - 0.5;
}

int bench_whole(int array, uint64_t index, int largest) {
    return (int)((bench_real(array, index) + 0.5) * (2 * largest + 1)) - largest;
}

const char *bench_text(const char *format, ...) {
    char *text = HOST_ARRAY(char, PATH_MAX);
    va_list values;
    va_start(values, format);
    vsnprintf(text, PATH_MAX, format, values);
    va_end(values);
    return text;
}

void bench_wrong(const char *format, ...) {
    static pthread_mutex_t first_only = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&first_only);
    int file = open(bench_text("%s/wrong", folder), O_WRONLY | O_CREAT | O_EXCL, 0600);
    va_list values;
    va_start(values, format);
    if (file >= 0) vdprintf(file, format, values);
    va_end(values);
    if (file < 0) sleep(1); /* another rank is writing, and this one's exit would end it */
    _exit(EXIT_FAILURE);
}

static void record_signal(int number) {
    char byte = (char)number;
    int file = open(signal_path, O_WRONLY | O_CREAT, 0600);
    _exit(write(file, &byte, 1) == 1 ? EXIT_FAILURE : 2);
}

static void read_order(void) {
    static const int fatal[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    if (json_unpack(json_load_file(bench_text("%s/order.json", folder), 0, NULL), "{sb si sI si sb si}",
                    "peaks", &peaks_only, "workload", &workload, "seed", &seed, "shrink", &shrink, "trial",
                    &trial, "limit", &limit) != 0)
        bench_wrong("cannot read %s/order.json", folder);
    signal_path = bench_text("%s/signal", folder);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) signal(fatal[i], record_signal);
}

static double free_host_bytes(void) {
    static const char key[] = "MemAvailable:";
    double bytes = INFINITY;
    FILE *file = fopen("/proc/meminfo", "r");
    for (char line[LINE]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0) bytes = 1024 * strtod(line + strlen(key), NULL);
    if (file) fclose(file);
    return bytes;
}

static Plan choose_plan(void) {
    if (shrink >= 0) return bench.plan(workload);
    size_t free_bytes = 0, total_bytes = 0;
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    for (shrink = 0; shrink <= MOST_SHRINKS; shrink++) {
        Plan plan = bench.plan(workload);
        if (plan.device_bytes < usable_share * (double)free_bytes &&
            plan.host_bytes < usable_share * free_host_bytes())
            return plan;
    }
    bench_wrong("too little memory is free, on the GPU or the host, for even the smallest input");
}

/* A driver starts the clock again at the student's function, and stops it straight after. */
void bench_start_clock(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    alarm((unsigned)limit);
    clock_runs = true;
    meter_start();
}

void bench_stop_clock(void) {
    if (!clock_runs) return;
    clock_runs = false;
    reading = meter_stop();
    MPI_Barrier(MPI_COMM_WORLD);
    alarm(0);
}

/* The figures are means over the ranks, but for those by kernel, which are this rank's. */
static json_t *time_one_call(void) {
    if (bench.reset) bench.reset();
    bench_start_clock();
    bench.call();
    bench_stop_clock();
    if (bench.verify) bench.verify();

    double sums[] = {reading.whole, reading.kernels, reading.copies, reading.mpi};
    MPI_Allreduce(MPI_IN_PLACE, sums, sizeof sums / sizeof *sums, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return json_pack("{sf sf sf sf so}", "whole", sums[0] / ranks, "kernels", sums[1] / ranks, "copies",
                     sums[2] / ranks, "mpi", sums[3] / ranks, "by_kernel", reading.by_kernel);
}

static bool wants_more(size_t calls, double seconds) {
    int more =
        !trial && calls < MOST_CALLS && seconds < (calls < ENOUGH_CALLS ? MOST_SECONDS : ENOUGH_SECONDS);
    MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return more;
}

static json_t *time_workload(void) {
    Plan plan = choose_plan();
    bench.draw();
    json_decref(time_one_call()); /* the warm-up */
    json_t *calls = json_array();
    double start = MPI_Wtime();
    do json_array_append_new(calls, time_one_call());
    while (wants_more(json_array_size(calls), MPI_Wtime() - start));
    return json_pack("{ss ss sb si si ss sf sf so}", "library", bench.library, "precision",
                     bench.traits & BENCH_FP64   ? "fp64"
                     : bench.traits & BENCH_FP16 ? "fp16"
                                                 : "fp32",
                     "uses_mpi", bench.traits & BENCH_MPI, "workloads", bench.workloads, "shrink", shrink,
                     "size", plan.size, "flops", plan.flops, "bytes", plan.bytes, "calls", calls);
}

static json_t *measure_card(void) {
    Peaks peaks = card_peaks();
    return json_pack("{ss s{sf sf sf sf}}", "toolkit",
                     bench_text("CUDA %d.%d", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10), "peak",
                     "bytes_per_second", peaks.bytes, "fp32", peaks.fp32_flops, "fp64", peaks.fp64_flops,
                     "fp16", peaks.fp16_flops);
}

int bench_main(int argc, char **argv) {
    /* Freed memory is kept, so the warm-up pays for fresh pages and the timed calls do not. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    /* As in the checks, a stray getchar() must not wait. */
    if (!freopen("/dev/null", "r", stdin)) return EXIT_FAILURE;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    folder = argc > 1 ? argv[1] : ".";
    read_order();
    int devices = 1;
    CUDA_CHECK(cudaGetDeviceCount(&devices));
    CUDA_CHECK(cudaSetDevice(rank % devices));

    json_t *result = peaks_only ? measure_card() : time_workload();
    json_object_set_new(result, "devices", json_integer(devices));
    bool written = rank != 0 || json_dump_file(result, bench_text("%s/result.json", folder), 0) == 0;
    alarm((unsigned)limit);
    MPI_Finalize();
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Where the lab's driver is linked in, its main takes the place of this one. */
__attribute__((weak)) int main(int argc, char **argv) { return bench_main(argc, argv); }
