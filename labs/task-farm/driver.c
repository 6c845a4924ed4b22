/* The given half of the lab: it calls draw_picture on every rank, and can write the picture to a file. */
#include "driver.h"

#include "farm.h"
#include "own_device.h"

#include <errno.h>

enum { LONGEST_SIDE = 16384, MOST_STEPS = 1000000 };

static void solve(const Arrays *input, Arrays *answer) {
    View view = {ARRAY_COUNT(input, "imaginary parts", float), ARRAY_COUNT(input, "real parts", float),
                 *ARRAY(input, "most steps", int), ARRAY(input, "real parts", float),
                 ARRAY(input, "imaginary parts", float)};
    int pixels = view.rows * view.columns;
    unsigned char *shades = driver_rank() == 0 ? CASE_ARRAY(unsigned char, pixels) : NULL;
    use_own_device();
    TIMED(draw_picture(shades, view, MPI_COMM_WORLD));
    double *wide = ARRAY_ADD(answer, "the shades", double, shades ? pixels : 0);
    for (int i = 0; shades && i < pixels; i++) wide[i] = shades[i];
}

/* A PPM picture, black for the shade of the set itself. Returns errno, or 0. */
static int write_picture(const char *path, const double *shades, int side, int most_steps) {
    FILE *file = fopen(path, "wb");
    if (!file) return errno;
    fprintf(file, "P6\n%d %d\n255\n", side, side);
    for (int i = 0; i < side * side; i++)
        for (int colour = 0; colour < 3; colour++)
            putc((int)shades[i] == most_steps % 256
                     ? 0
                     : (int)(128 + 127 * sin(shades[i] / 5 + 4 + colour / 2.0)),
                 file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written ? 0 : errno;
}

static void run(int count, char **arguments) {
    int side = driver_number("SIDE", arguments[0], 1, LONGEST_SIDE),
        steps = driver_number("STEPS", arguments[1], 1, MOST_STEPS), error = 0;
    Attempt attempt = suite_attempt(suite_input("rows=%d,columns=%d,steps=%d", side, side, steps));
    if (driver_rank() == 0) {
        printf("%d x %d pixels: %d wrong\n", side, side, attempt.wrong_values);
        if (count > 2)
            error = write_picture(arguments[2], ARRAY(&attempt.answer, "the shades", double), side, steps);
    }
    MPI_Bcast(&error, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (error != 0) driver_refuse("%s: %s", arguments[2], strerror(error));
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"task-farm SIDE STEPS [PICTURE.ppm]", 2, 3, run, solve});
}
