/* The simulator's counters: against those that Nsight Compute gave for the same kernels (counters/README.md),
 * and against sums worked out from a program's text. Then the profile that is printed from them. */
#include "base/memory.h"
#include "tests/harness/test.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 16 };

static json_t *counters_of(const Outcome *run, const char *name) {
    json_t *kernels = json_object_get(run->report, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        if (strcmp(text_at(json_array_get(kernels, i), "name"), name) == 0)
            return json_object_get(json_array_get(kernels, i), "counters");
    return NULL;
}

static const char *const measured[] = {"access-patterns", "everyday", "lane-patterns"};

TEST_LOOP(counts_equal_the_profilers, COUNT_OF(measured)) {
    const char *stem = kit_path(format_text("grader/tests/counters/%s", measured[_i]));
    Outcome run = CLINIC("run", format_text("%s.cu", stem));
    ASSERT_STATUS(run, 0);
    char *table = read_file(format_text("%s.tsv", stem), NULL);
    char *header = next_line(&table), *columns[MOST_COLUMNS] = {0};
    size_t column_count = 0, rows = 0;
    while (header) columns[column_count++] = strsep(&header, "\t");
    for (char *row = next_line(&table); row; row = next_line(&table), rows++) {
        const char *kernel = strsep(&row, "\t");
        for (size_t i = 1; i < column_count; i++) {
            long wanted = strtol(strsep(&row, "\t"), NULL, 10),
                 got = int_at(counters_of(&run, kernel), columns[i]);
            ck_assert_msg(got == wanted, "%s: %s is %ld, not %ld", kernel, columns[i], got, wanted);
        }
    }
    ck_assert_uint_eq(rows, json_array_size(json_object_get(run.report, "kernels")));
}

static int sum_of(const Outcome *run, const char *list, const char *counter) {
    const json_t *items = json_object_get(run->report, list);
    int sum = 0;
    for (size_t i = 0; i < json_array_size(items); i++)
        sum += int_at(json_object_get(json_array_get(items, i), "counters"), counter);
    return sum;
}

/* Two separate checkers count them, one in the interpreter's loop and one by tracing. */
TEST(the_lines_add_up_to_the_kernels) {
    Outcome run = CLINIC("run", "--profile", kit_path("grader/tests/counters/everyday.cu"));
    ASSERT_STATUS(run, 0);
    const char *counter = NULL;
    json_t *value = NULL;
    json_object_foreach(counters_of(&run, "stencil"), counter, value)
        ck_assert_msg(sum_of(&run, "lines", counter) == sum_of(&run, "kernels", counter), "%s", counter);
    int odd_blocks = 1001, stencil = 3 * 37 * 37, horner = 2 * 1598, histogram = 1001,
        one_total = 5 * 1024 + 32;
    ck_assert_int_eq(sum_of(&run, "lines", "float_operations"),
                     odd_blocks + stencil + horner + histogram + one_total);
}

static int on_line(const Outcome *run, const char *source, const char *mark, const char *counter) {
    int line = 1;
    for (const char *c = source, *end = strstr(source, mark); c < end; c++) line += *c == '\n';
    const json_t *lines = json_object_get(run->report, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (int_at(json_array_get(lines, i), "line") == line)
            return int_at(json_object_get(json_array_get(lines, i), "counters"), counter);
    return 0;
}

/* Each of three ranks runs 2 blocks of 2 warps. */
TEST(each_cost_goes_to_its_line) {
    const char *path = kit_path("grader/tests/counters/by-line.cu"), *source = read_file(path, NULL);
    Outcome run = CLINIC("run", "-n", "3", "--profile", path);
    ASSERT_STATUS(run, 0);
    static const struct {
        const char *mark, *counter;
        int count;
    } expected[] = {
        {"= in[16 * i]", "global_load_sectors", 12 * 32},
        {"= in[16 * i]", "shared_bank_conflicts", 12},
        {"__syncthreads", "barriers", 12},
        {"atomicAdd", "global_atomics", 3 * 2 * 4},
        {"atomicAdd", "global_atomic_requests", 3 * 2},
        {"pinned[i] =", "host_memory_bytes", 3 * 128 * 4},
        {"<<<", "launches", 3},
        {"<<<", "busiest_block_sectors", 3 * (2 * 32 + 1 + 2 * 4)},
        {"HostToDevice", "bytes_to_device", 3 * 8192},
        {"DeviceToDevice", "bytes_on_device", 3 * 4},
        {"DeviceToHost", "bytes_to_host", 3 * 4},
        {"MPI_Bcast", "mpi_bytes", 2 * 8192},
        {"MPI_Gather", "mpi_messages", 2},
        {"MPI_Allreduce", "mpi_messages", 3 * 2},
        {"MPI_Sendrecv", "mpi_bytes", 2 * 12},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        int got = on_line(&run, source, expected[i].mark, expected[i].counter);
        ck_assert_msg(got == expected[i].count, "%s at %s is %d, not %d", expected[i].counter,
                      expected[i].mark, got, expected[i].count);
    }
    ck_assert_int_eq(on_line(&run, source, "= in[16 * i]", "active_lanes"),
                     32 * on_line(&run, source, "= in[16 * i]", "warp_instructions"));
    ASSERT_CONTAINS(run.err, "each warp's load touches 32 sectors where 4 would do");
    ASSERT_CONTAINS(run.err, "up to 2 wavefronts where 1 would do");
    ASSERT_CONTAINS(run.err, "with 4 of 32 lanes active");
    ASSERT_CONTAINS(run.err, "MPI: 12 messages, 16,440 bytes");

    Outcome plain = CLINIC("run", "-n", "3", path);
    ck_assert_str_eq(plain.err, "");
    ck_assert_ptr_null(json_object_get(plain.report, "lines"));
    const json_t *counted = json_object_get(plain.report, "kernels"),
                 *profiled = json_object_get(run.report, "kernels");
    ck_assert(json_array_size(counted) > 0 && json_array_size(counted) == json_array_size(profiled));
    for (size_t i = 0; i < json_array_size(counted); i++)
        ck_assert(json_equal(json_object_get(json_array_get(counted, i), "counters"),
                             json_object_get(json_array_get(profiled, i), "counters")));
    ck_assert(json_equal(json_object_get(plain.report, "counters"), json_object_get(run.report, "counters")));
    ck_assert_int_eq(int_at(json_object_get(plain.report, "counters"), "copies"), 3 * 2);
}

TEST(a_profile_is_the_simulators_alone) {
    Outcome run = CLINIC("run", "--profile", "--backend", "gpu", write_text("empty.c", "int main(void) {}"));
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, "simulator only");
}
