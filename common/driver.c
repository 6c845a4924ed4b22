#include "driver.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum { EXIT_REFUSED = 2, LARGEST_BROADCAST = 1 << 30, PATH_SIZE = 4096 };

/* The grader defines these. They are weak, so that the program also links without it. */
void clinic_case_begin(int index) __attribute__((weak));
void clinic_case_end(void) __attribute__((weak));
void clinic_machine_trouble(const char *what) __attribute__((weak));

/* A benchmark defines this, and then takes the program over. */
int bench_by_suite(int argc, char **argv) __attribute__((weak));

static const Driver *lab;
static bool grading;

int driver_rank(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int driver_ranks(void) {
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    return ranks;
}

Slice driver_slice(int items, int rank) {
    int first = (int)((long long)items * rank / driver_ranks());
    int next = (int)((long long)items * (rank + 1) / driver_ranks());
    return (Slice){first, next - first};
}

void driver_refuse(const char *format, ...) {
    if (driver_rank() == 0) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(stderr, format, arguments);
        va_end(arguments);
        fputc('\n', stderr);
    }
    if (grading) abort(); /* the input is the lab's own, so the grader must see where it was refused */
    MPI_Finalize();
    exit(EXIT_REFUSED);
}

int driver_number(const char *name, const char *text, int least, int most) {
    char *end = NULL;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (errno != 0 || end == text || *end != '\0' || value < least || value > most)
        driver_refuse("%s must be a whole number from %d to %d, not \"%s\"", name, least, most, text);
    return (int)value;
}

static void broadcast(void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += LARGEST_BROADCAST)
        MPI_Bcast((char *)bytes + done,
                  size - done < LARGEST_BROADCAST ? (int)(size - done) : LARGEST_BROADCAST, MPI_BYTE, 0,
                  MPI_COMM_WORLD);
}

Arrays driver_read(const char *path, void (*read)(const char *path, Arrays *input, char error[LINES_ERROR])) {
    Arrays input = {0};
    char error[LINES_ERROR] = "";
    if (driver_rank() == 0) read(path, &input, error);
    broadcast(error, sizeof error);
    if (error[0] != '\0') driver_refuse("%s", error);
    broadcast(&input, sizeof input);
    for (Array *array = input.arrays; array < input.arrays + input.count; array++) {
        if (driver_rank() != 0) array->items = HOST_ARRAY(char, array->bytes);
        broadcast(array->items, array->bytes);
    }
    return input;
}

Arrays driver_solve(const Arrays *input) {
    Arrays answer = {0};
    lab->solve(input, &answer);
    return answer;
}

static _Noreturn void fail_on(const char *path) {
    char what[PATH_SIZE];
    bool machines_fault = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
    snprintf(what, sizeof what, "cannot use a case's file: %s", strerror(errno));
    if (machines_fault) clinic_machine_trouble(what);
    perror(path);
    exit(EXIT_FAILURE);
}

static void solve_case(const char *folder, int index) {
    char path[PATH_SIZE];
    Arrays input = {0};
    clinic_case_begin(index);
    snprintf(path, sizeof path, "%s/input-%d", folder, index);
    if (!arrays_load(&input, path)) fail_on(path);

    Arrays answer = driver_solve(&input);

    snprintf(path, sizeof path, "%s/answer-%d", folder, index);
    if (driver_rank() == 0 && !arrays_save(&answer, path)) fail_on(path);
    clinic_case_end(); /* waits for every rank, so that no message strays into the next case */
    case_free_all();
    arrays_free(&answer);
    arrays_free(&input);
}

int driver_main(int argc, char **argv, const Driver *driver) {
    lab = driver;
    if (bench_by_suite) return bench_by_suite(argc, argv);
    MPI_Init(&argc, &argv);
    if (clinic_case_begin && argc > 2 && strcmp(argv[1], "--cases") == 0) {
        grading = true;
        for (int i = 3; i < argc; i++) solve_case(argv[2], (int)strtol(argv[i], NULL, 10));
    } else {
        if (argc - 1 < driver->least_arguments || argc - 1 > driver->most_arguments)
            driver_refuse("usage: %s", driver->usage);
        driver->run(argc - 1, argv + 1);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
