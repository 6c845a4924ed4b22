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
    static const char *const jobs[] = {"softmax", "normalize"}, *const kinds[] = {"small", "large",
                                                                                  "very negative"};
    for (int i = 0; i < 2 * 3 - 1; i++) { /* a long row of the last kind has no mean in floats */
        Attempt attempt = suite_attempt(
            suite_input("rows=%d,columns=%d,job=%s,values=%s", rows, columns, jobs[i / 3], kinds[i % 3]));
        if (driver_rank() == 0)
            printf("%s, %s numbers: %d wrong\n", jobs[i / 3], kinds[i % 3], attempt.wrong_values);
        arrays_free(&attempt.input);
        arrays_free(&attempt.answer);
    }
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"softmax ROWS COLUMNS", 2, 2, run, solve});
}
