/* The given half of the lab: each rank works on a stripe of the rows. */
#include "driver.h"

#include "rows.h"
#include "shares.h"

enum { MOST_NUMBERS = 1 << 28 };

static void solve(const Arrays *input, Arrays *answer) {
    int columns = *ARRAY(input, "columns", int), rows = ARRAY_COUNT(input, "matrix", float) / columns;
    Slice mine = driver_slice(rows, driver_rank());
    float *in = case_owns(share_copy(ARRAY(input, "matrix", float), mine, columns)),
          *out = case_owns(share_unset(mine.count * columns));
    TIMED((*ARRAY(input, "normalize", int) ? normalize_rows : softmax_rows)(in, out, mine.count, columns));
    share_collect(out, ARRAY_ADD(answer, "the result", double, rows *columns), rows, columns);
}

static void run(int count, char **arguments) {
    (void)count;
    int rows = driver_number("ROWS", arguments[0], 1, MOST_NUMBERS);
    int columns = driver_number("COLUMNS, with so many rows,", arguments[1], 1, MOST_NUMBERS / rows);
    /* A long row of very negative numbers has no mean in floats, so it is not normalized. */
    static const struct {
        const char *job, *values;
    } trials[] = {{"softmax", "small"},
                  {"softmax", "large"},
                  {"softmax", "very negative"},
                  {"normalize", "small"},
                  {"normalize", "large"}};
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        Attempt attempt = suite_attempt(suite_input("rows=%d,columns=%d,job=%s,values=%s", rows, columns,
                                                    trials[i].job, trials[i].values));
        if (driver_rank() == 0)
            printf("%s, %s numbers: %d wrong\n", trials[i].job, trials[i].values, attempt.wrong_values);
        arrays_free(&attempt.input);
        arrays_free(&attempt.answer);
    }
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"softmax ROWS COLUMNS", 2, 2, run, solve});
}
