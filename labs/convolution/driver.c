/* The given half of the lab: each rank filters a stripe of the picture, with the rows beside it that it
 * needs. */
#include "driver.h"

#include "filter.h"
#include "pgm.h"
#include "shares.h"

#include <sys/stat.h>

static void filter_as_bytes(const float *in, float *out, int rows, int columns, const float *weights) {
    unsigned char *bytes_in = CASE_ARRAY(unsigned char, rows *columns),
                  *bytes_out = CASE_ARRAY(unsigned char, rows *columns);
    for (int i = 0; i < rows * columns; i++) bytes_in[i] = (unsigned char)in[i];
    filter_bytes(bytes_in, bytes_out, rows, columns, weights);
    for (int i = 0; i < rows * columns; i++) out[i] = bytes_out[i];
}

static void solve(const Arrays *input, Arrays *answer) {
    int columns = *ARRAY(input, "columns", int), rows = ARRAY_COUNT(input, "picture", float) / columns;
    Slice mine = driver_slice(rows, driver_rank());
    int top = mine.first > RADIUS ? mine.first - RADIUS : 0, end = mine.first + mine.count + RADIUS;
    Slice wider = {top, (end < rows ? end : rows) - top};
    float *in = case_owns(share_copy(ARRAY(input, "picture", float), wider, columns)),
          *out = case_owns(share_unset(wider.count * columns));
    if (mine.count > 0)
        TIMED((*ARRAY(input, "as bytes", int) ? filter_as_bytes : filter_floats)(
            in, out, wider.count, columns, ARRAY(input, "weights", float)));
    share_collect(out + (mine.first - top) * columns, ARRAY_ADD(answer, "the result", double, rows *columns),
                  rows, columns);
}

/* Each of the three is made from a blur: sharpening adds to a picture what a blur takes away. */
static void add_weights(Arrays *input, const char *name) {
    static const float binomial[SIDE] = {1, 4, 6, 4, 1};
    bool blurs = strcmp(name, "blur") == 0, sharpens = strcmp(name, "sharpen") == 0;
    if (!blurs && !sharpens && strcmp(name, "edges") != 0)
        driver_refuse("the filter is blur, sharpen or edges, not \"%s\"", name);
    float blur_part = blurs      ? 1
                      : sharpens ? -1
                                 : -4,
          own_part = blurs      ? 0
                     : sharpens ? 2
                                : 4,
          *weights = ARRAY_ADD(input, "weights", float, SIDE *SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        weights[i] = blur_part * binomial[i / SIDE] * binomial[i % SIDE] / 256;
    weights[RADIUS * SIDE + RADIUS] += own_part;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void run(int count, char **arguments) {
    int error = driver_rank() == 0 && is_same_file(arguments[0], arguments[1]);
    MPI_Bcast(&error, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (error) driver_refuse("the result would take the place of %s. Give it another name", arguments[0]);
    Arrays input = driver_read(arguments[0], pgm_read);
    add_weights(&input, count > 2 ? arguments[2] : "blur");
    *ARRAY_ADD(&input, "as bytes", int, 1) = true;
    Attempt attempt = suite_attempt(input);
    int columns = *ARRAY(&input, "columns", int), rows = ARRAY_COUNT(&input, "picture", float) / columns;
    if (driver_rank() == 0)
        error = pgm_write(arguments[1], ARRAY(&attempt.answer, "the result", double), rows, columns);
    MPI_Bcast(&error, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (error) driver_refuse("%s: %s", arguments[1], strerror(error));
    if (driver_rank() == 0)
        printf("Wrote %s: %d x %d pixels, %d wrong\n", arguments[1], columns, rows, attempt.wrong_values);
}

int main(int argc, char **argv) {
    return driver_main(argc, argv,
                       &(Driver){"convolution IN.pgm OUT.pgm [blur|sharpen|edges]", 2, 3, run, solve});
}
