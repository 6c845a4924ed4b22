#include "bench/by_suite.h"

#include "driver.h"

int bench_by_suite(int argc, char **argv);

static const char *chosen_keys;
static Arrays input, answer, accepted;

/* The driver's main comes here. */
int bench_by_suite(int argc, char **argv) { return bench_main(argc, argv); }

void by_suite_choose(const char *keys) { chosen_keys = keys; }

void by_suite_draw(void) {
    suite_use_seed(bench_seed());
    input = suite_input("%s", chosen_keys);
}

void by_suite_call(void) {
    arrays_free(&answer);
    answer = driver_solve(&input);
    case_free_all();
}

static bool is_as_accepted(void) {
    bool same = accepted.count > 0 && accepted.count == answer.count;
    for (int i = 0; same && i < answer.count; i++)
        same = answer.arrays[i].bytes == accepted.arrays[i].bytes &&
               memcmp(answer.arrays[i].items, accepted.arrays[i].items, answer.arrays[i].bytes) == 0;
    return same;
}

/* The CPU's reference takes seconds, so an answer that has passed once is not judged again. */
void by_suite_verify(void) {
    if (bench_rank() != 0 || is_as_accepted()) return;
    const char *why = suite_judge(input, answer).why_wrong;
    if (why) bench_wrong("with %s, %s", chosen_keys, why);
    arrays_free(&accepted);
    accepted = answer;
    answer = (Arrays){0};
}
