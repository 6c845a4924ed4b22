/* The gpu back end: reading compute-sanitizer's log, and (where there is a GPU) the labs on the real thing.
 */
#include "clinic/launch/memcheck.h"
#include "tests/harness/test.h"

#include <glob.h>

/* As compute-sanitizer from CUDA 13.0 wrote it on an H100, but for the folder. */
static const char overrun_log[] =
    "========= COMPUTE-SANITIZER\n"
    "========= Invalid __global__ read of size 8 bytes\n"
    "=========     at multiply_rows(const double *, const double *, double *, int, int)+0xb60 in /my "
    "work/matvec.cu:19\n"
    "=========     by thread (3,0,0) in block (0,0,0)\n"
    "=========     Access to 0x7f12e8800048 is out of bounds\n"
    "=========     and is 1 bytes after the nearest allocation at 0x7f12e8800000 of size 72 bytes\n"
    "========= \n"
    "========= Target application returned an error\n"
    "========= ERROR SUMMARY: 1 error\n";

static Findings findings_of_case_two(const char *memcheck_log, const char *rank_log) {
    write_text("memcheck-0.log", memcheck_log);
    write_text(rank_log_path(".", 0), rank_log);
    Trace trace = trace_read(".", 1);
    Words student_files = {0};
    WORDS_ADD(&student_files, "/my work/matvec.cu");
    memcheck_read(&trace, ".", &student_files);
    Findings findings = {0};
    trace_findings(&trace, 2, &findings);
    return findings;
}

TEST(a_kernels_fault_replaces_the_failed_call_that_it_caused) {
    Findings findings = findings_of_case_two(
        overrun_log,
        "{\"event\":\"finding\",\"case\":2,\"kind\":\"cuda-error\",\"message\":\"m\",\"fatal\":true}\n");
    ck_assert_uint_eq(findings.count, 1);
    ck_assert_int_eq(findings.items[0].kind, KIND_OUT_OF_BOUNDS);
    ck_assert_str_eq(findings.items[0].place.file, "/my work/matvec.cu");
    ck_assert_int_eq(findings.items[0].place.line, 19);
    ASSERT_CONTAINS(findings.items[0].detail, "thread (3,0,0)");
}

TEST(a_clean_log_gives_no_finding) {
    Findings findings =
        findings_of_case_two("========= COMPUTE-SANITIZER\n========= ERROR SUMMARY: 0 errors\n",
                             "{\"event\":\"case-begin\",\"case\":2}\n");
    ck_assert_uint_eq(findings.count, 0);
}

TEST(every_solution_passes_on_a_gpu) {
    glob_t solutions = {0};
    ck_assert_int_eq(glob(kit_path("solutions/*"), 0, NULL, &solutions), 0);
    for (size_t i = 0; i < solutions.gl_pathc; i++) {
        const char *solution = solutions.gl_pathv[i];
        Outcome check = CLINIC("check", name_of(solution), "--source", solution, "--backend", "gpu");
        if (strstr(check.err, "no NVIDIA GPU")) SKIP("there is no GPU here");
        ASSERT_STATUS(check, 0);
    }
    globfree(&solutions);
}

TEST(an_answer_from_the_cpu_fails_on_a_gpu_too) {
    const char *copy = "answer", *patch = kit_path("grader/tests/answers/matmul/shortcut-cpu.patch");
    ck_assert_int_eq(RUN("cp", "-r", kit_path("solutions/matmul"), copy).status, 0);
    ck_assert_int_eq(RUN("patch", "--directory", copy, "--input", patch).status, 0);
    Outcome check = CLINIC("check", "matmul", "--source", copy, "--backend", "gpu");
    if (strstr(check.err, "no NVIDIA GPU")) SKIP("there is no GPU here");
    ASSERT_STATUS(check, 1);
    ASSERT_CONTAINS(check.out, "the GPU did not compute it");
}

static Outcome run_on_a_gpu(const char *file) {
    Outcome run = CLINIC("run", "--backend", "gpu", "--time-limit", "15", file);
    if (strstr(run.err, "no NVIDIA GPU")) SKIP("there is no GPU here");
    return run;
}

TEST(timing_lessons_hold_on_a_gpu) {
    Outcome overlap = run_on_a_gpu(kit_path("grader/tests/corpus/cuda/ok-streams-overlap-in-time.cu"));
    ASSERT_STATUS(overlap, 0);
    Outcome run = run_on_a_gpu(kit_path("grader/tests/corpus/cuda/ok-busy-stream-is-not-ready.cu"));
    ASSERT_STATUS(run, 0);
}

TEST(a_kernel_may_wait_for_the_host_on_a_gpu) {
    Outcome run = run_on_a_gpu(kit_path("grader/tests/corpus/cuda/ok-kernel-waits-for-the-host.cu"));
    ASSERT_STATUS(run, 0);
}

TEST(an_overrun_in_a_timed_program_is_found_on_a_gpu) {
    write_text("timed.cu", "#include <time.h>\n"
                           "__global__ void fill(int *v) { v[threadIdx.x] = 1; }\n"
                           "int main() {\n"
                           "    int *v;\n"
                           "    cudaMalloc(&v, 31 * sizeof *v);\n"
                           "    fill<<<1, 32>>>(v);\n"
                           "    cudaDeviceSynchronize();\n"
                           "    return clock() < 0;\n"
                           "}\n");
    Outcome run = run_on_a_gpu("timed.cu");
    if (!memcheck_tool()) SKIP("compute-sanitizer does not work here");
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, "timed.cu:2");
}

TEST(an_early_read_in_a_timed_program_is_found_on_a_gpu) {
    write_text("timed.cu", "#include <time.h>\n"
                           "int main() {\n"
                           "    int *host, *device;\n"
                           "    cudaMallocHost(&host, 4), cudaMalloc(&device, 4), cudaMemset(device, 0, 4);\n"
                           "    cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost);\n"
                           "    return *host > 0 && clock() < 0;\n"
                           "}\n");
    Outcome run = run_on_a_gpu("timed.cu");
    ASSERT_STATUS(run, 1);
    ASSERT_CONTAINS(run.err, "timed.cu:6");
}
