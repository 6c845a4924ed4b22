/* The given half of the lab: it cuts the plate into stripes, and calls diffuse on every rank that has one. */
#include "driver.h"

#include "heat.h"
#include "shares.h"

#include <errno.h>

enum { WIDEST = 1 << 14, WIDEST_DRAWN = 1 << 12, MOST_STEPS = 1000000000, HOTTEST = 100 };

static void solve(const Arrays *input, Arrays *answer) {
    int columns = *ARRAY(input, "columns", int), width = columns + 2;
    int rows = ARRAY_COUNT(input, "plate", double) / width - 2;
    Slice mine = driver_slice(rows, driver_rank());
    size_t cells = (size_t)(mine.count + 2) * width;
    double *stripe = CASE_ARRAY(double, cells), *owned = CASE_ARRAY(double, mine.count *columns);
    memcpy(stripe, ARRAY(input, "plate", double) + mine.first * width, cells * sizeof(double));

    /* A rank with no row takes no part. The last rank always has one. */
    long *steps = ARRAY_ADD(answer, "the number of steps", long, 1);
    MPI_Comm working;
    MPI_Comm_split(MPI_COMM_WORLD, mine.count > 0 ? 0 : MPI_UNDEFINED, 0, &working);
    if (mine.count > 0) {
        TIMED(*steps = diffuse(stripe, mine.count, columns, *ARRAY(input, "most steps", int),
                               *ARRAY(input, "tolerance", double), working));
        MPI_Comm_free(&working);
    }
    for (int row = 0; row < mine.count; row++)
        memcpy(&owned[row * columns], &stripe[(row + 1) * width + 1], (size_t)columns * sizeof(double));
    share_gather(owned, ARRAY_ADD(answer, "plate", double, (size_t)rows *columns), rows, columns, MPI_DOUBLE);
    MPI_Bcast(steps, 1, MPI_LONG, driver_ranks() - 1, MPI_COMM_WORLD);
}

/* A PPM picture, blue for cold and red for hot. Returns errno, or 0. */
static int write_picture(const char *path, const double *plate, int n) {
    FILE *file = fopen(path, "wb");
    if (!file) return errno;
    fprintf(file, "P6\n%d %d\n255\n", n, n);
    for (int i = 0; i < n * n; i++) {
        double heat = fmin(fmax(plate[i] / HOTTEST, 0), 1);
        double red = fmin(2 * heat, 1), blue = fmin(2 - 2 * heat, 1);
        fprintf(file, "%c%c%c", (int)(255 * red), (int)(255 * fmin(red, blue)), (int)(255 * blue));
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written ? 0 : errno;
}

static double read_tolerance(const char *text) {
    char *end = NULL;
    double tolerance = strtod(text, &end);
    if (end == text || *end != '\0' || !(tolerance >= 0))
        driver_refuse("TOLERANCE must be a number from 0 up, such as 1e-4, not \"%s\"", text);
    return tolerance;
}

static void run(int count, char **arguments) {
    int n = driver_number(count > 3 ? "N, for a picture," : "N", arguments[0], 1,
                          count > 3 ? WIDEST_DRAWN : WIDEST);
    int most_steps = driver_number("STEPS", arguments[1], 0, MOST_STEPS);
    double tolerance = count > 2 ? read_tolerance(arguments[2]) : 0;

    Arrays input = suite_input("rows=%d,columns=%d,steps=%d,start=waves", n, n, most_steps);
    *ARRAY(&input, "tolerance", double) = tolerance;
    Attempt attempt = suite_attempt(input);
    int error = 0;
    if (driver_rank() == 0) {
        printf("After %ld steps, at most %.1e from the exact answer, where rounding allows %.1e: %s\n",
               *ARRAY(&attempt.answer, "the number of steps", long), attempt.largest_error,
               attempt.allowed_error, attempt.why_wrong ? "WRONG" : "right");
        if (count > 3) error = write_picture(arguments[3], ARRAY(&attempt.answer, "plate", double), n);
    }
    MPI_Bcast(&error, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (error != 0) driver_refuse("%s: %s", arguments[3], strerror(error));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"heat N STEPS [TOLERANCE [PICTURE.ppm]]", 2, 4, run, solve});
}
