/* The given half of the lab: each rank calls count_bytes on a slice of the file, and the counts are added up.
 */
#include "driver.h"

#include "histogram.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 1 << 30, SHOWN = 3 };

static void solve(const Arrays *input, Arrays *answer) {
    Slice mine = driver_slice(ARRAY_COUNT(input, "bytes", char), driver_rank());
    char *bytes = CASE_ARRAY(char, mine.count);
    copy_bytes(bytes, ARRAY(input, "bytes", char) + mine.first, (size_t)mine.count);
    unsigned *counts = CASE_ARRAY(unsigned, BINS);
    memset(counts, 0xFF, BINS * sizeof *counts);
    TIMED(count_bytes(bytes, mine.count, counts));
    int64_t wide[BINS];
    for (int bin = 0; bin < BINS; bin++) wide[bin] = counts[bin];
    MPI_Reduce(wide, ARRAY_ADD(answer, "the counts", int64_t, BINS), BINS, MPI_INT64_T, MPI_SUM, 0,
               MPI_COMM_WORLD);
}

static void read_bytes(const char *path, Arrays *input, char error[LINES_ERROR]) {
    struct stat status;
    const char *fault = stat(path, &status) != 0        ? strerror(errno)
                        : !S_ISREG(status.st_mode)      ? "it is not a plain file"
                        : status.st_size > LARGEST_FILE ? "it is larger than 1 GiB"
                                                        : NULL;
    FILE *file = fault ? NULL : fopen(path, "rb");
    if (!fault && !file) fault = strerror(errno);
    if (file) {
        size_t size = (size_t)status.st_size;
        if (fread(ARRAY_ADD(input, "bytes", char, size), 1, size, file) != size)
            fault = "it cannot be read to its end";
        fclose(file);
    }
    if (fault) snprintf(error, LINES_ERROR, "%.300s: %s", path, fault);
}

static void run(int count, char **arguments) {
    (void)count;
    Attempt attempt = suite_attempt(driver_read(arguments[0], read_bytes));
    if (driver_rank() != 0) return;
    printf("%d bytes, %d wrong counts\n", ARRAY_COUNT(&attempt.input, "bytes", char), attempt.wrong_values);
    int64_t *counts = ARRAY(&attempt.answer, "the counts", int64_t);
    for (int shown = 0; shown < SHOWN; shown++) {
        int most = 0;
        for (int bin = 1; bin < BINS; bin++)
            if (counts[bin] > counts[most]) most = bin;
        if (counts[most] > 0)
            printf("byte %3d '%c': %ld\n", most, isprint(most) ? most : '?', (long)counts[most]);
        counts[most] = 0;
    }
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"histogram FILE", 1, 1, run, solve});
}
