/* For a bench.cu that leaves the input and the test to the lab's suite, and the call to its driver, in which
 * TIMED marks what is timed. It names the input in `plan`, by bench_case, and ends its Bench with BY_SUITE.
 */
#ifndef COMMON_BENCH_BY_SUITE_H
#define COMMON_BENCH_BY_SUITE_H

#include "bench/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The keys of the input, as for suite_input in driver.h. */
#define bench_case(...) by_suite_choose(bench_text(__VA_ARGS__))

void by_suite_choose(const char *keys);
void by_suite_draw(void);
void by_suite_call(void);
void by_suite_verify(void);

#ifdef __cplusplus
}
#endif

#define BY_SUITE by_suite_draw, NULL, by_suite_call, by_suite_verify

/* For a yardstick that does only a part of the job, and so has no answer to test. */
#ifdef BENCH_LIBRARY
#define BY_SUITE_BUT_FOR_THE_LIBRARY by_suite_draw, NULL, by_suite_call, NULL
#else
#define BY_SUITE_BUT_FOR_THE_LIBRARY BY_SUITE
#endif

#endif
