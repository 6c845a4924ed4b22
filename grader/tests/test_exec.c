/* Other people's builds: Makefiles and CMake under `clinic exec`, and compiler flags given to `clinic run`.
 */
#include "tests/harness/test.h"

#include <stdlib.h>

enum { OVERRUN_LINE = 2 };

/* The kernel's last thread writes past the array if LAST is n. */
static void write_project(void) {
    write_text("scale.cu",
               "__global__ void scale(float *v, int n) {\n"
               "    if ((int)threadIdx.x <= LAST) v[threadIdx.x] = 2 * threadIdx.x; }\n"
               "extern \"C\" float last_double(int n) {\n"
               "    float *v, last; cudaMalloc(&v, n * sizeof *v); scale<<<1, 64>>>(v, n);\n"
               "    cudaMemcpy(&last, v + n - 1, sizeof last, cudaMemcpyDeviceToHost); return last; }\n");
    write_text("main.c", "#include <mpi.h>\n#include <stdio.h>\nfloat last_double(int n);\n"
                         "int main(int argc, char **argv) {\n"
                         "    int rank; MPI_Init(&argc, &argv); MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                         "    float mine = last_double(10), sum;\n"
                         "    MPI_Allreduce(&mine, &sum, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);\n"
                         "    if (rank == 0) printf(\"sum %g\\n\", sum);\n"
                         "    return MPI_Finalize(); }\n");
}

static void assert_overrun(Outcome run) {
    ASSERT_STATUS(run, 1);
    run.report = json_load_file("report.json", 0, NULL);
    ck_assert_str_eq(text_at(outcome_first_finding(&run), "kind"), "out-of-bounds");
    ck_assert_str_eq(name_of(text_at(outcome_first_finding(&run), "file")), "scale.cu");
    ck_assert_int_eq(int_at(outcome_first_finding(&run), "line"), OVERRUN_LINE);
    ASSERT_CONTAINS(run.err, "[out-of-bounds]");
}

TEST(a_makefile_with_a_static_library_builds_and_is_checked) {
    write_project();
    write_text("Makefile",
               "test: sum\n\t-mpirun --oversubscribe -np 3 ./sum\n\t-./sum\n"
               "sum: main.o libscale.a\n\tmpicc main.o -L. -lscale -L/usr/local/cuda/lib64 -lcudart -o $@\n"
               "main.o: main.c\n\tmpicc -O3 -Wall -c $<\n"
               "libscale.a: scale.cu\n\tnvcc -O3 -gencode arch=compute_60,code=sm_60 -DLAST=$(LAST) -c $<\n"
               "\tar rcs $@ scale.o\n");
    Outcome run = CLINIC("exec", "--", "make", "LAST=n-1");
    ASSERT_STATUS(run, 0);
    ASSERT_CONTAINS(run.out, "sum 54\n");
    ASSERT_CONTAINS(run.out, "sum 18\n");
    /* The Makefile ignores the programs' status, and the finding counts all the same. */
    assert_overrun(CLINIC("exec", "--json", "report.json", "--", "make", "-B", "LAST=n"));
}

TEST(a_cmake_project_builds_and_is_checked_under_ctest) {
    write_project();
    write_text(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\nproject(sum C CXX CUDA)\n"
        "find_package(MPI REQUIRED COMPONENTS C)\nfind_package(CUDAToolkit REQUIRED)\nenable_testing()\n"
        "add_library(scale STATIC scale.cu)\nset_target_properties(scale PROPERTIES CUDA_ARCHITECTURES 70)\n"
        "target_compile_definitions(scale PRIVATE LAST=${LAST})\n"
        "add_executable(sum main.c)\ntarget_link_libraries(sum scale MPI::MPI_C CUDA::cudart)\n"
        "add_test(NAME two COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:sum>)\n"
        "set_tests_properties(two PROPERTIES PASS_REGULAR_EXPRESSION \"sum 36\")\n");
    const char *steps =
        "cmake -B out -DCMAKE_BUILD_TYPE=Release -DLAST=$1 && cmake --build out && cd out && ctest";
    Outcome run = CLINIC("exec", "--", "sh", "-c", steps, "sh", "n-1");
    ASSERT_STATUS(run, 0);
    ASSERT_CONTAINS(run.out, "100% tests passed");
    assert_overrun(CLINIC("exec", "--json", "report.json", "--", "sh", "-c", steps, "sh", "n"));
}

TEST(exec_passes_on_the_commands_own_status) {
    Outcome run = CLINIC("exec", "--", "sh", "-c", "exit 7");
    ASSERT_STATUS(run, 7);
    run = CLINIC("exec", "make");
    ASSERT_STATUS(run, 2);
    ASSERT_CONTAINS(run.err, "clinic exec -- make test");
}

TEST(device_code_links_across_files) {
    write_text("twice.cu",
               "__device__ int offset = 1;\n__device__ int twice(int x) { return 2 * x + offset; }\n");
    write_text("main.cu", "#include <cstdio>\nextern __device__ int offset;\n__device__ int twice(int);\n"
                          "__global__ void show() { printf(\"%d %d\\n\", twice(VALUE), offset); }\n"
                          "int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
    Outcome run = CLINIC("run", "-rdc=true", "-O2", "-arch=sm_70", "-std=c++17", "-DVALUE=20", "-lm",
                         "main.cu", "twice.cu");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "41 1\n");
    run = CLINIC("exec", "--", "sh", "-c",
                 "nvcc -dc -DVALUE=3 main.cu twice.cu && nvcc main.o twice.o && ./a.out");
    ASSERT_STATUS(run, 0);
    ck_assert_str_eq(run.out, "7 1\n");
}

/* A toolkit from set-up has none of these libraries' headers, so the kit's own are used. */
TEST_LOOP(the_kits_own_headers_serve_for_the_libraries, 3) {
    static const char *const programs[] = {"ok-cublas-routines.cu", "ok-nccl-one-process.cu",
                                           "ok-curand-gives-the-cards-numbers.cu"};
    const char *headers = kit_path("grader/rank/sim/libraries/include");
    ck_assert_int_eq(RUN("cp", "-R", headers, "first").status, 0);
    Outcome run = CLINIC("run", "--devices", "3", "-I", "first",
                         format_text("%s/%s", kit_path("grader/tests/corpus/cuda"), programs[_i]));
    ASSERT_STATUS(run, 0);
    ASSERT_CONTAINS(run.out, "answer right");
}

TEST(a_long_kernel_shows_progress_on_a_terminal_alone) {
    write_text("long.cu", "__global__ void churn(unsigned *v) { unsigned x = threadIdx.x;\n"
                          "for (int i = 0; i < 100000; i++) x = x * x + i;\nif (x == 12345) *v = x; }\n"
                          "int main() { churn<<<2000000000, 32>>>(0); return cudaDeviceSynchronize(); }\n");
    setenv("CLINIC", kit_path("build/bin/clinic"), 1);
    Outcome shown = RUN("script", "-qec", "\"$CLINIC\" run --time-limit 3 long.cu", "/dev/null");
    ASSERT_CONTAINS(shown.out, "simulating churn: block ");
    Outcome piped = CLINIC("run", "--time-limit", "2", "long.cu");
    ck_assert_str_eq(text_at(outcome_first_finding(&piped), "kind"), "timeout");
    ck_assert_ptr_null(strstr(piped.err, "simulating churn"));
}
