/* The given half of the lab: it makes sure that the file is sound, opens it on rank 0, and calls sum_file on
 * every rank. */
#define _GNU_SOURCE 1 /* for fmemopen */
#include "driver.h"

#include "integers.h"
#include "sum.h"

#include <sys/stat.h>

static Total sum_from_root(FILE *file, int most) {
    if (driver_rank() != 0) return sum_file(NULL, 0, MPI_COMM_WORLD);
    if (!file) {
        perror("the numbers cannot be opened");
        exit(EXIT_FAILURE);
    }
    /* Half of the files leave room to spare, so that a reader must find the end for itself. */
    Total total = sum_file(file, most | 1, MPI_COMM_WORLD);
    fclose(file);
    return total;
}

/* Reads the file once on the CPU, and returns it open at the start of its text, or NULL with an error. */
static FILE *open_checked(const char *path, Total *expected, char error[LINES_ERROR]) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        snprintf(error, LINES_ERROR, "%.200s: a pipe cannot be read twice: save the numbers in a file", path);
        return NULL;
    }
    Integers integers;
    if (!integers_read(path, &integers, error)) return NULL;
    expected->count = integers.count;
    for (int i = 0; i < integers.count; i++) expected->sum += integers.values[i];
    free(integers.values);
    FILE *file = fopen(path, "r");
    if (file) fseek(file, integers.first_byte, SEEK_SET);
    return file;
}

static void run(int count, char **arguments) {
    (void)count;
    char error[LINES_ERROR] = "";
    Total expected = {0, 0};
    FILE *file = driver_rank() == 0 ? open_checked(arguments[0], &expected, error) : NULL;
    MPI_Bcast(error, LINES_ERROR, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (error[0] != '\0') driver_refuse("%s", error);

    Total total = sum_from_root(file, (int)expected.count);
    if (driver_rank() != 0) return;
    printf("count %ld, sum %ld\n", total.count, total.sum);
    if (total.count == expected.count && total.sum == expected.sum)
        puts("A plain loop on the CPU agrees.");
    else
        printf("WRONG: a plain loop on the CPU gets count %ld, sum %ld\n", expected.count, expected.sum);
}

static void solve(const Arrays *input, Arrays *answer) {
    FILE *file = NULL;
    if (driver_rank() == 0)
        file = fmemopen(ARRAY(input, "text", char), ARRAY_COUNT(input, "text", char), "r");
    Total total = sum_from_root(file, ARRAY_COUNT(input, "numbers", int));
    *ARRAY_ADD(answer, "the count", long, 1) = total.count;
    *ARRAY_ADD(answer, "the sum", long, 1) = total.sum;
}

int main(int argc, char **argv) {
    return driver_main(argc, argv, &(Driver){"array-sum FILE", 1, 1, run, solve});
}
