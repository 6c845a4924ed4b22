/* The inputs and the reference answers of the lab's cases. No case asks that anything be fast. */
#include "suite/suite.h"

#include "reference.h"

enum { LARGEST_SAMPLE = 200 };

/* CUDA's events resolve about half a microsecond, and give a float. Both have room to spare here. */
static const double clock_tick = 4e-6, clock_rounding = 1e-5;

/* Most samples are spread evenly from 90 to 110, so the quartiles are near 95 and 105. The odd ones out
 * are then a mild and an extreme outlier on each side, unless the case puts one just inside a fence. */
static void draw_samples(Arrays *input, int count) {
    static const int odd_ones[] = {127, 160, 73, 40};
    double *samples = ARRAY_ADD(input, "samples", double, count);
    int even = count - case_number("outliers", 0);
    for (int i = 0; i < count; i++)
        samples[i] = (i < even ? 90 + 20.0 * i / even : case_number("stray", odd_ones[(i - even) % 4])) +
                     draw_real(0, 0.5);
    for (int i = count - 1; i > 0; i--) {
        int other = draw_integer(0, i);
        double held = samples[i];
        samples[i] = samples[other];
        samples[other] = held;
    }
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("test", "bus_download", "bus_readback", "device_memory", "max_flops", "triad", "reduction",
                "scan");
    CASE_ALLOWS("gpu", "idle", "busy");
    if (case_number("samples", 0) > 0) {
        draw_samples(input, case_number("samples", 0));
        return;
    }
    int n = case_number("n", 1);
    float *a = ARRAY_ADD(input, "a", float, n), *b = ARRAY_ADD(input, "b", float, n);
    for (int i = 0; i < n; i++) {
        a[i] = (float)draw_integer(1, 49);
        b[i] = (float)draw_integer(50, 99);
    }
    *ARRAY_ADD(input, "rounds", int, 1) = case_number("rounds", 0);
    *ARRAY_ADD(input, "busy", bool, 1) = case_says("gpu", "busy");
    for (Test test = 0; test < TESTS; test++)
        if (case_says("test", test_names[test])) *ARRAY_ADD(input, "test", Test, 1) = test;
}

static void expect_near(const Arrays *answer, const char *name, double expected, double tolerance) {
    expect_within(answer, name, &expected, tolerance, 1, 1);
}

static void judge_benchmark(Test test, const Arrays *input, const Arrays *answer) {
    static const int arrays_moved[TESTS] = {[BUS_DOWNLOAD] = 1, [BUS_READBACK] = 1, [DEVICE_MEMORY] = 2,
                                            [TRIAD] = 3,        [REDUCTION] = 1,    [SCAN] = 2};
    int n = case_number("n", 1), rounds = case_number("rounds", 0);
    double *output = CASE_ARRAY(double, n), *tolerance = CASE_ARRAY(double, n);
    int count = reference_output(test, ARRAY(input, "a", float), ARRAY(input, "b", float), n, rounds, output);
    for (int i = 0; i < count; i++) tolerance[i] = allowed_error(test, rounds, output[i]);
    expect_doubles(answer, test == BUS_READBACK ? "h_pinned" : "d_out", output, tolerance, count);
    expect_near(answer, "the amount of work",
                test == MAX_FLOPS ? 2.0 * n * rounds : (double)sizeof(float) * n * arrays_moved[test], 0);
}

static void judge_stopwatch(const Arrays *answer) {
    expect_integers(answer, "the number of benchmark calls", &(int64_t){1}, 1);
    expect_near(answer, "*amount", case_number("n", 1), 0);
    ck_assert_msg(ARRAY_COUNT(answer, "times", double) == 3, "the answer lacks the times");
    const double *times = ARRAY(answer, "times", double);
    double work = times[0], told = times[1], call = times[2], slack = clock_tick + clock_rounding * call;
    ck_assert_msg(told >= work - slack,
                  "time_benchmark returned %.6f s, but the work took %.6f s (modelled, on the simulator)",
                  told, work);
    ck_assert_msg(told <= call + slack,
                  "time_benchmark returned %.6f s, but only %.6f s passed once earlier work was done "
                  "(modelled, on the simulator)",
                  told, call);
}

/* The sample that has `place` smaller ones. No two are equal. */
static double ranked(const double *samples, int count, int place) {
    for (int i = 0; i < count; i++) {
        int smaller = 0;
        for (int j = 0; j < count; j++) smaller += samples[j] < samples[i];
        if (smaller == place) return samples[i];
    }
    return 0;
}

static double quartile(const double *samples, int count, int quarters) {
    int place = quarters * (count - 1) / 4, rest = quarters * (count - 1) % 4;
    return ((4 - rest) * ranked(samples, count, place) + rest * ranked(samples, count, place + 1)) / 4;
}

static void judge_statistics(const double *samples, int count, const Arrays *answer) {
    double lower = quartile(samples, count, 1), upper = quartile(samples, count, 3), range = upper - lower;
    double mean = 0, variance = 0;
    int outliers = 0, extreme = 0;
    for (int i = 0; i < count; i++) mean += samples[i] / count;
    for (int i = 0; i < count; i++) {
        variance += (samples[i] - mean) * (samples[i] - mean) / count;
        outliers += samples[i] < lower - 1.5 * range || samples[i] > upper + 1.5 * range;
        extreme += samples[i] < lower - 3 * range || samples[i] > upper + 3 * range;
    }
    double rounding = summation_error(count + 4, LARGEST_SAMPLE, DBL_EPSILON);
    expect_near(answer, "the mean", mean, rounding);
    expect_near(answer, "the median", quartile(samples, count, 2), rounding);
    expect_near(answer, "the least sample", ranked(samples, count, 0), 0);
    expect_near(answer, "the greatest sample", ranked(samples, count, count - 1), 0);
    /* Wide enough for the mean of the squares less the square of the mean. */
    expect_near(answer, "the deviation", sqrt(variance), sqrt(rounding * LARGEST_SAMPLE));
    expect_near(answer, "the count of mild outliers", outliers - extreme, 0);
    expect_near(answer, "the count of extreme outliers", extreme, 0);
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    if (ARRAY(input, "samples", double))
        judge_statistics(ARRAY(input, "samples", double), ARRAY_COUNT(input, "samples", double), answer);
    else if (ARRAY(input, "test", Test))
        judge_benchmark(*ARRAY(input, "test", Test), input, answer);
    else
        judge_stopwatch(answer);
}
