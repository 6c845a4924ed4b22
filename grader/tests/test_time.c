/* Modelled time as a user meets it: clocks, profiles, traces, scaling, and the files of figures. Nothing here
 * depends on how fast this machine is: the bounds leave room for the host's own computing. */
#include "clinic/system/pattern.h"
#include "rank/queue/engines.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <string.h>

/* Rank 1's kernel is long, and rank 0 waits for its result. Only rank 0 reads a clock. */
static const char *write_relay(void) {
    return write_text(
        "relay.cu",
        "#include <mpi.h>\n#include <stdio.h>\n"
        "__global__ void count(float *v, int laps) { for (int i = 0; i < laps; i++) atomicAdd(v, 1.0f); }\n"
        "int main(int argc, char **argv) {\n"
        "int rank; float *v, sum; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
        "cudaMalloc(&v, 4); cudaMemset(v, 0, 4); double start = rank ? 0 : MPI_Wtime();\n"
        "count<<<rank ? 1000 : 1, 1000>>>(v, 10); cudaMemcpy(&sum, v, 4, cudaMemcpyDeviceToHost);\n"
        "if (rank) MPI_Send(&sum, 1, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);\n"
        "else MPI_Recv(&sum, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE), printf(\"%f\", 1000 * "
        "(MPI_Wtime() - start));\n"
        "MPI_Finalize(); }\n");
}

static json_t *kit_card(void) {
    return json_load_file(kit_path("grader/rank/sim/time/cards/h100.json"), 0, NULL);
}

/* As slow.json: the kit's cluster, but for one figure. */
static void write_slow_cluster(const char *key, double figure) {
    json_t *cluster = json_load_file(kit_path("grader/rank/sim/time/cluster.json"), 0, NULL);
    json_object_set_new(cluster, key, json_real(figure));
    json_dump_file(cluster, "slow.json", 0);
}

TEST(a_rank_sees_the_time_of_anothers_kernel_on_the_chosen_card) {
    json_t *card = kit_card();
    json_object_set_new(card, "atomic_same_ns", json_real(10));
    json_dump_file(card, "slow.json", 0);
    Outcome run = CLINIC("run", "-n", "2", "--card", "slow.json", write_relay());
    ASSERT_STATUS(run, 0);
    ck_assert_double_eq_tol(strtod(run.out, NULL), 100, 10); /* ten million additions of 10 ns */
    ASSERT_CONTAINS(run.err, "times are modelled");
}

static const json_t *traced(const json_t *trace, int rank, const char *name) {
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (int_at(event, "pid") == rank && same_text(text_at(event, "name"), name)) return event;
    }
    ck_abort_msg("rank %d has no %s", rank, name);
}

static bool is_critical(const json_t *event) {
    return flag_at(json_object_get(event, "args"), "on_critical_path");
}

TEST(the_critical_path_goes_through_the_slow_rank) {
    Outcome run = CLINIC("run", "-n", "2", "--per-node", "1", "--profile", "--trace", "trace.json", "--html",
                         "page.html", write_relay());
    ASSERT_STATUS(run, 0);
    ASSERT_CONTAINS(run.err, "atomic operations that take turns");
    const json_t *trace = json_load_file("trace.json", 0, NULL), *slow = traced(trace, 1, "count"),
                 *wait = traced(trace, 0, "MPI_Recv");
    ck_assert(is_critical(slow) && !is_critical(traced(trace, 0, "count")));
    ck_assert_double_ge(number_at(wait, "ts") + number_at(wait, "dur"),
                        number_at(slow, "ts") + number_at(slow, "dur"));
    ASSERT_CONTAINS(text_of("page.html"), "<title>count relay.cu:7, ");
    ASSERT_CONTAINS(text_of("page.html"), "<rect class='critical'");
}

TEST(messages_cost_what_the_cluster_file_says) {
    write_text(
        "cluster.json",
        "{\"node_us\": 1000, \"node_gb_per_s\": 0.1, \"network_us\": 5000, \"network_gb_per_s\": 0.01,\n"
        "\"nvlink_us\": 1, \"nvlink_gb_per_s\": 1, \"nccl_us\": 1, \"nccl_network_us\": 1}");
    write_text(
        "times.c",
        "#include <mpi.h>\n#include <stdio.h>\nchar bytes[1000000];\nint main(int argc, char **argv) {\n"
        "int rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank); "
        "MPI_Barrier(MPI_COMM_WORLD);\n"
        "for (int peer = 1; peer < 3; peer++) { double start = MPI_Wtime();\n"
        "if (rank == peer) MPI_Send(bytes, sizeof bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD);\n"
        "if (!rank) MPI_Recv(bytes, sizeof bytes, MPI_CHAR, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);\n"
        "if (!rank) printf(\"%f \", 1000 * (MPI_Wtime() - start)); }\n"
        "double start = MPI_Wtime(); MPI_Bcast(bytes, 1, MPI_CHAR, 0, MPI_COMM_WORLD);\n"
        "if (!rank) printf(\"%f\", 1000 * (MPI_Wtime() - start));\nMPI_Finalize(); }\n");
    Outcome run = CLINIC("run", "-n", "4", "--per-node", "2", "--cluster", "cluster.json", "times.c");
    ASSERT_STATUS(run, 0);
    static const double expected[] = {1 + 10, 5 + 100, 2 * 5};
    char *rest = (char *)run.out;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        double took = strtod(rest, &rest);
        ck_assert_double_eq_tol(took, expected[i], 1);
    }
}

TEST(scale_gives_both_series_and_the_same_figures_again) {
    const char *lab = kit_path("labs/dot-product"), *solution = kit_path("solutions/dot-product");
    for (int i = 0; i < 2; i++) {
        Outcome run = CLINIC("scale", "--lab", lab, "--source", solution, "-n", "3", "--size", "300000",
                             "--json", i ? "again.json" : "first.json", "--html", "page.html", "--", "SIZE");
        ASSERT_STATUS(run, 0);
        ASSERT_CONTAINS(run.out, "modelled, not measured");
    }
    ck_assert_str_eq(text_of("first.json"), text_of("again.json"));
    const json_t *report = json_load_file("first.json", 0, NULL), *strong = json_object_get(report, "strong"),
                 *weak = json_object_get(report, "weak");
    ck_assert_int_eq(int_at(json_array_get(strong, 2), "ranks"), 3);
    ck_assert_int_eq(int_at(json_array_get(weak, 1), "size"), 200000);
    ck_assert_double_eq(number_at(json_array_get(strong, 0), "communication_ms"), 0);
    ck_assert_double_gt(number_at(json_array_get(strong, 2), "communication_ms"), 0);
    ck_assert_double_lt(number_at(json_array_get(strong, 2), "kernels_ms"),
                        number_at(json_array_get(strong, 0), "kernels_ms"));
    ck_assert_int_eq(count_of(text_of("page.html"), "<circle"), 6);
}

TEST(scale_times_no_wrong_program) {
    Outcome run = CLINIC("scale", "--lab", kit_path("labs/dot-product"), "-n", "2", "--", "100");
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, "only a right program is timed");
    ck_assert_ptr_null(strstr(run.out, "efficiency"));
}

TEST(a_bad_card_is_refused_by_its_fault) {
    const char *program = write_text("empty.c", "int main(void) { return 0; }");
    json_t *card = kit_card();
    json_object_del(card, "gigahertz");
    json_dump_file(card, "short.json", 0);
    const char *const cards[][2] = {{"short.json", "\"gigahertz\" must be a number above 0"},
                                    {"h9000", "make calibrate"},
                                    {write_text("cut.json", "{\"name\":"), "cut.json, line 1"}};
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        Outcome run = CLINIC("run", "--card", cards[i][0], program);
        ASSERT_STATUS(run, 2);
        ASSERT_CONTAINS(run.err, cards[i][1]);
    }
}

TEST(a_report_never_takes_the_place_of_a_source) {
    const char *program = write_text("main.c", "int main(void) { return 0; }"), *const options[] = {"--html",
                                                                                                    "--trace",
                                                                                                    "--json"};
    write_text("helper.c", "int helper;");
    for (size_t i = 0; i < COUNT_OF(options); i++)
        ASSERT_CONTAINS(CLINIC("run", options[i], "helper.c", program).err,
                        "a new file to write, and not helper.c");
    ck_assert_str_eq(text_of("helper.c"), "int helper;");
}

/* MPICH leaves stdout unbuffered, where puts makes two writes and two ranks' lines could mix. */
TEST(a_cluster_that_is_named_carries_the_messages) {
    write_slow_cluster("network_us", 1e7);
    const char *program = write_text(
        "wait.c", "#include <mpi.h>\n#include <stdio.h>\nint main(void) { MPI_Init(0, 0); double "
                  "start = MPI_Wtime(); MPI_Barrier(MPI_COMM_WORLD); fputs(MPI_Wtime() - start > 5 "
                  "? \"slow\\n\" : \"fast\\n\", stdout); return MPI_Finalize(); }");
    ck_assert_str_eq(CLINIC("run", "-n", "2", "--cluster", "slow.json", program).out, "slow\nslow\n");
    ck_assert_str_eq(CLINIC("run", "-n", "2", "--cluster", "slow.json", "--per-node", "2", program).out,
                     "fast\nfast\n");
}

TEST(a_worker_with_a_long_task_gets_no_other) {
    const char *program = write_text(
        "farm.c", "#include <mpi.h>\n#include <stdio.h>\n#include <unistd.h>\n#define W MPI_COMM_WORLD\n"
                  "int main(void) { int rank, task = -1, shares[3] = {0}; MPI_Status s; MPI_Init(0, 0); "
                  "MPI_Comm_rank(W, &rank);\n"
                  "for (int next = 0; rank == 0 && next < 13; next++) { MPI_Recv(&task, 1, MPI_INT, "
                  "MPI_ANY_SOURCE, 0, W, &s);\n"
                  "MPI_Send(&next, 1, MPI_INT, s.MPI_SOURCE, 0, W); shares[s.MPI_SOURCE] += next < 11; }\n"
                  "while (rank && task < 11) { if (task >= 0) usleep(task ? 10000 : 200000);\n"
                  "MPI_Send(&task, 1, MPI_INT, 0, 0, W); MPI_Recv(&task, 1, MPI_INT, 0, 0, W, &s); }\n"
                  "if (!rank) MPI_Wtime(), printf(\"%d\", shares[1] * shares[2]); return MPI_Finalize(); }");
    ck_assert_str_eq(CLINIC("run", "-n", "3", program).out, "10"); /* shares of 1 and 10 */
}

TEST(the_root_of_a_small_broadcast_waits_for_nobody) {
    const char *program = write_text(
        "ahead.c",
        "#include <mpi.h>\n#include <stdio.h>\n#include <unistd.h>\nchar bytes[1 << 20];\n"
        "int main(void) { int rank; MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
        "for (long n = 8; n <= 1 << 20; n <<= 17) { MPI_Barrier(MPI_COMM_WORLD); if (rank) usleep(100000);\n"
        "double start = MPI_Wtime(); MPI_Bcast(bytes, n, MPI_CHAR, 0, MPI_COMM_WORLD);\n"
        "if (!rank) puts(MPI_Wtime() - start > 0.05 ? \"waits\" : \"goes on\"); } return MPI_Finalize(); }");
    ck_assert_str_eq(CLINIC("run", "-n", "2", program).out, "goes on\nwaits\n");
}

TEST(a_budget_may_be_on_modelled_time) {
    ck_assert_int_eq(RUN("cp", "-R", kit_path("labs/dot-product"), "lab").status, 0);
    json_t *manifest = json_load_file("lab/lab.json", 0, NULL);
    json_object_set_new(
        manifest, "tune",
        json_loads("[{\"name\": \"some\", \"ranks\": 2, \"input\": {\"n\": 100000}, \"kernel_bytes\": 1000, "
                   "\"budgets\": [{\"measure\": \"kernel_microseconds\", \"limit\": 100, \"points\": 30}, "
                   "{\"measure\": \"call_microseconds\", \"limit\": 100, \"points\": 70}]}]",
                   0, NULL));
    json_dump_file(manifest, "lab/lab.json", 0);
    Outcome check = CLINIC("check", "./lab", "--source", kit_path("solutions/dot-product"), "--tune");
    ASSERT_STATUS(check, 1);
    ck_assert_int_eq(int_at(check.report, "score"), 30); /* the uploads alone take longer than the second */
    ASSERT_CONTAINS(check.out, "microseconds in all, modelled, on a budget of 100");
}

TEST(engines_overlap_work_as_far_as_its_shares_allow) {
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, (Booking){10, 20, 0.5, 0, 0}), 10);
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, (Booking){12, 30, 0.5, 0, 0}), 12);
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, (Booking){15, 16, 0.5, 0, 0}), 20);
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, (Booking){0, 5, 1, 0, 0}), 0);
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, (Booking){6, 11, 1, 0, 0}), 30);
    ck_assert_double_eq(engine_book(0, ENGINE_UPLOAD, (Booking){15, 16, 1, 0, 0}), 15);
    ck_assert_double_eq(engine_book(1, ENGINE_COMPUTE, (Booking){15, 16, 1, 0, 0}), 15);
}

TEST(urgent_work_starts_at_the_next_wave_and_delays_the_rest) {
    Booking bulk = {0, 100, 1, 10, 0}, urgent = {25, 45, 1, 20, -1};
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, bulk), 0);
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, urgent), 30);
    ck_assert_double_eq(engine_make_way(0, ENGINE_COMPUTE, (Booking){30, 50, 1, 20, -1}), 20);
    ck_assert_double_eq(engine_book(0, ENGINE_COMPUTE, bulk), 120);
}

TEST(the_critical_path_goes_through_a_shared_gpu) {
    const char *program = write_text(
        "shared.cu", "#include <mpi.h>\n"
                     "__global__ void nap() { for (int i = 0; i < 999; i++) __nanosleep(999999); }\n"
                     "int main() { MPI_Init(0, 0); nap<<<1, 1>>>(); cudaDeviceSynchronize();\n"
                     "return MPI_Finalize(); }");
    Outcome run = CLINIC("run", "-n", "3", "--devices", "1", "--profile", program);
    ASSERT_CONTAINS(run.err, "100% kernels");
    ASSERT_CONTAINS(run.err, "a GPU that they share");
    ck_assert_ptr_null(
        strstr(CLINIC("run", "-n", "3", "--per-node", "1", "--profile", program).err, "they share"));
}

TEST(a_profile_names_the_memory_that_limits_a_kernel) {
    const char *program = write_text(
        "memories.cu",
        "#define T (blockIdx.x * 256 + threadIdx.x)\n__constant__ int table[512];\n"
        "__global__ void look_up(int *v) { for (int i = 0; i < 8; i++) v[T] += table[threadIdx.x + 32 * i]; "
        "}\n"
        "__global__ void spill(int *v) { int own[16] = {}; for (int i = 0; i < 16; i++) own[(T + i * i) % "
        "16] = i;\n"
        "v[T] = own[T / 7 % 16]; }\n"
        "__global__ void fetch(int *v, const int *far) { v[T] = far[T]; }\n"
        "__global__ void top_bits(unsigned *v, const unsigned *in) { v[T] = in[T] >> 26; }\n"
        "int main() { int *v[2]; for (int d = 1; d >= 0; d--) { cudaSetDevice(d); cudaMalloc(&v[d], 1 << "
        "23);\n"
        "cudaMemset(v[d], 0, 1 << 23); cudaDeviceSynchronize(); } cudaDeviceEnablePeerAccess(1, 0);\n"
        "#ifdef NARROWED\ntop_bits<<<64, 256>>>((unsigned *)v[0], (unsigned *)v[0] + 65536);\n#else\n"
        "look_up<<<4096, 256>>>(v[0]); spill<<<4096, 256>>>(v[0]); fetch<<<4096, 256>>>(v[0], "
        "v[1]);\n#endif\n"
        "return cudaDeviceSynchronize(); }");
    Outcome run = CLINIC("run", "--devices", "2", "--profile", program);
    ASSERT_STATUS(run, 0);
    static const char *const rows[] = {"^look_up .*constant memory", "^spill .*a thread's own array",
                                       "^fetch .*another GPU's memory"};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ck_assert_msg(pattern_find(rows[i], run.err, NULL), "%s", run.err);
    ASSERT_CONTAINS(CLINIC("run", "--devices", "2", "--profile", "-DNARROWED", program).err,
                    "as compact as it can be");
}

TEST(collectives_in_flight_together_share_the_link) {
    write_slow_cluster("network_gb_per_s", 1e-3);
    const char *program = write_text(
        "three.c",
        "#include <mpi.h>\n#include <stdio.h>\nchar bytes[3][1000000];\n"
        "int main(void) { MPI_Request r[3]; MPI_Status s[3]; MPI_Init(0, 0); double start = MPI_Wtime();\n"
        "for (int i = 0; i < 3; i++) MPI_Ibcast(bytes[i], 1000000, MPI_CHAR, 0, MPI_COMM_WORLD, &r[i]);\n"
        "MPI_Waitall(3, r, s); printf(\"%.0f\", MPI_Wtime() - start); return MPI_Finalize(); }");
    ck_assert_str_eq(CLINIC("run", "-n", "2", "--cluster", "slow.json", program).out, "33");
}
