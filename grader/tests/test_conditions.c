/* A case's conditions, on a lab of two cases whose student file asserts what it sees. */
#include "clinic/judge/conditions.h"
#include "tests/harness/test.h"

static void write_lab(int ranks, const char *settings) {
    const char *one = format_text("{\"name\": \"c\", \"ranks\": %d, \"points\": 50, \"input\": {}}", ranks);
    write_text("lab/lab.json", format_text("{\"format\": 1, \"title\": \"t\", \"files\": [\"work.c\"], "
                                           "\"settings\": {%s}, \"cases\": [%s, %s]}",
                                           settings, one, one));
    write_text("lab/work.c", "");
}

static Outcome check_under(int ranks, const char *settings, const char *body) {
    write_lab(ranks, settings);
    write_text(
        "lab/driver.c",
        "#include \"driver.h\"\nvoid work(int rank);\n"
        "static void solve(const Arrays *input, Arrays *answer) { work(driver_rank()); }\n"
        "int main(int n, char **words) { return driver_main(n, words, &(Driver){.solve = solve}); }\n");
    write_text("lab/suite.c", "#include \"suite/suite.h\"\nvoid draw_input(Arrays *input) {}\n"
                              "void judge_answer(const Arrays *input, const Arrays *answer) {}\n");
    write_text("lab/work.c",
               format_text("#include <assert.h>\n#include <cuda_runtime_api.h>\n#include <mpi.h>\n"
                           "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"
                           "void work(int rank) { %s }\n",
                           body));
    return CLINIC("check", "./lab");
}

TEST(each_case_gets_all_of_a_small_device) {
    Outcome check = check_under(1, "\"device_memory\": 1000",
                                "static void *old; void *d;\n"
                                "assert(cudaMalloc(&d, 1000) == cudaSuccess); cudaFree(old); old = d;\n"
                                "assert(cudaMalloc(&d, 1) == cudaErrorMemoryAllocation);");
    ASSERT_STATUS(check, 0);
}

TEST(the_named_call_fails_once_in_each_case_and_does_nothing) {
    Outcome check =
        check_under(1, "\"failing_call\": \"cudaMemcpy\", \"failing_turn\": 2",
                    "int one = 1, two = 2; void *d; assert(!cudaMalloc(&d, 4));\n"
                    "assert(!cudaMemcpy(d, &one, 4, cudaMemcpyDefault));\n"
                    "assert(cudaMemcpyAsync(d, &two, 4, cudaMemcpyDefault, 0) && cudaGetLastError());\n"
                    "assert(!cudaMemcpy(&two, d, 4, cudaMemcpyDefault) && two == 1);");
    ASSERT_STATUS(check, 0);
}

TEST(a_finding_names_the_conditions) {
    Outcome check =
        check_under(1, "\"failing_call\": \"cudaMalloc\"", "void *d; assert(!cudaMalloc(&d, 4));");
    ASSERT_STATUS(check, 1);
    ASSERT_CONTAINS(check.out, "call number 1 of cudaMalloc");
}

TEST(every_way_to_find_the_node_agrees) {
    Outcome check = check_under(
        3, "\"nodes\": [1, 0, 1], \"devices\": 2",
        "MPI_Comm node; int place, size, length, gpus; char name[MPI_MAX_PROCESSOR_NAME], host[64];\n"
        "MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);\n"
        "MPI_Comm_rank(node, &place); MPI_Comm_size(node, &size); MPI_Barrier(node);\n"
        "assert(place == rank / 2 && size == (rank == 1 ? 1 : 2));\n"
        "assert(atoi(getenv(\"MPI_LOCALRANKID\")) == place);\n"
        "assert(atoi(getenv(\"MPI_LOCALNRANKS\")) == size);\n"
        "MPI_Get_processor_name(name, &length); gethostname(host, sizeof host);\n"
        "assert(!strcmp(name, rank == 1 ? \"node0\" : \"node1\") && !strcmp(name, host));\n"
        "cudaGetDeviceCount(&gpus); assert(gpus == 2 && !cudaDeviceEnablePeerAccess(1, 0));");
    ASSERT_STATUS(check, 0);
}

TEST(a_real_gpu_gets_the_cases_without_their_conditions) {
    write_lab(2, "\"nodes\": [0, 1], \"failing_call\": \"cudaMalloc\"");
    Lab lab = lab_open("./lab", NULL);
    const LabCase *plain = &lab_without_conditions(&lab)->cases.items[1];
    ck_assert_str_eq(plain->name, "c (without its conditions)");
    ck_assert(!plain->settings.conditions.placed_ranks && !plain->settings.conditions.failing_call);
    ck_assert_int_eq(lab.cases.items[1].settings.conditions.placed_ranks, 2);
}

static const struct {
    const char *settings, *says;
} bad_conditions[] = {
    {"\"nodes\": [0]", "must list a node, from 0 to 1, for each rank"},
    {"\"nodes\": 2", "must list a node"},
    {"\"devices\": \"two\"", "\"devices\" must be a whole number"},
    {"\"failing_call\": \"cudaMaloc\"", "must be one of cudaMalloc, cudaMemcpy"},
};

TEST_LOOP(a_bad_condition_is_the_manifests_fault, COUNT_OF(bad_conditions)) {
    write_lab(2, bad_conditions[_i].settings);
    Outcome check = CLINIC("check", "./lab");
    ASSERT_STATUS(check, 2);
    ASSERT_CONTAINS(check.err, bad_conditions[_i].says);
}
