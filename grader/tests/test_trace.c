/* How the ranks' logs become one list of findings, and how the method check reads their kernel events. */
#include "clinic/judge/method.h"
#include "clinic/launch/trace.h"
#include "tests/harness/test.h"

#define FINDING(kind, line, fatal)                                                                           \
    "{\"event\":\"finding\",\"case\":0,\"kind\":\"" kind "\",\"file\":\"a.cu\",\"line\":" #line              \
    ",\"message\":\"m\",\"fatal\":" #fatal "}\n"
#define KERNEL(name, bytes, threads)                                                                         \
    "{\"event\":\"kernel\",\"case\":0,\"name\":\"" name                                                      \
    "\",\"launches\":1,\"threads\":256,\"loaded_bytes\":" #bytes ",\"working_threads\":" #threads            \
    ",\"counters\":{\"global_load_requests\":3}}\n"

enum { RANKS = 3 };

static Trace trace_of(const char *const logs[RANKS]) {
    for (int rank = 0; rank < RANKS; rank++)
        write_text(rank_log_path(".", rank), logs[rank] ? logs[rank] : "");
    return trace_read(".", RANKS);
}

static const struct {
    const char *logs[RANKS], *story;
} stories[] = {
    {{FINDING("race", 4, false), FINDING("race", 4, false)}, "race:4 "},
    {{FINDING("race", 9, false) FINDING("race", 2, false), FINDING("uninitialized", 5, false)},
     "race:9 uninitialized:5 race:2 "},
    {{FINDING("deadlock", 7, true), "", FINDING("out-of-bounds", 3, true)}, "out-of-bounds:3 "},
    {{FINDING("deadlock", 7, true), FINDING("crash", 8, true)}, "crash:8 "},
    {{FINDING("race", 1, false) FINDING("timeout", 2, true)}, "race:1 timeout:2 "},
    {{FINDING("uninitialized", 1, false) FINDING("timeout", 2, true)}, "uninitialized:1 "},
    {{FINDING("leak", 1, false), FINDING("crash", 2, true)}, "crash:2 leak:1 "},
    {{FINDING("leak", 1, true), FINDING("deadlock", 2, true)}, "leak:1 "},
    {{FINDING("race", 1, false) "{\"event\":\"find"}, "race:1 "},
};

TEST_LOOP(the_root_cause_comes_first_and_its_echoes_are_dropped, COUNT_OF(stories)) {
    Trace trace = trace_of(stories[_i].logs);
    Findings findings = {0};
    trace_findings(&trace, 0, &findings);
    const char *story = "";
    for (size_t i = 0; i < findings.count; i++)
        story = format_text("%s%s:%d ", story, finding_kind_name(findings.items[i].kind),
                            findings.items[i].place.line);
    ck_assert_str_eq(story, stories[_i].story);
}

TEST(kernels_are_summed_by_name) {
    Trace trace = trace_of((const char *[RANKS]){KERNEL("a", 10, 8) KERNEL("b", 1, 1), KERNEL("a", 5, 32)});
    Kernels kernels = {0};
    trace_sum_kernels(&trace, EVERY_CASE, &kernels);
    ck_assert_uint_eq(kernels.count, 2);
    const KernelCosts *a = &kernels.items[0];
    ck_assert_str_eq(a->name, "a");
    ck_assert_uint_eq(a->loaded_bytes, 15);
    ck_assert_uint_eq(a->working_threads, 32);
    ck_assert_uint_eq(a->counts.of[COUNT_LOAD_REQUESTS], 6);
}

static const struct {
    const char *logs[RANKS], *fault;
} methods[] = {
    {{KERNEL("k", 400, 50), KERNEL("k", 400, 50), KERNEL("k", 400, 50)}, NULL},
    {{"", KERNEL("k", 600, 50) KERNEL("last", 9, 1), KERNEL("k", 600, 50)}, NULL},
    {{""}, "the GPU did not compute it"},
    {{KERNEL("token", 8, 256), KERNEL("token", 8, 256), KERNEL("token", 8, 256)},
     "the GPU did not compute it"},
    {{KERNEL("k", 600, 1) KERNEL("token", 8, 256), KERNEL("k", 600, 1)}, "not spread over threads"},
    {{KERNEL("k", 1200, 50), KERNEL("token", 8, 8), KERNEL("token", 8, 8)}, "not shared between the ranks"},
};

TEST_LOOP(the_method_check_passes_honest_work_only, COUNT_OF(methods)) {
    Trace trace = trace_of(methods[_i].logs);
    Finding finding = {0};
    const Effort *efforts = efforts_in_case(&trace, 0, 0);
    LabCase lab_case = {.ranks = RANKS, .sharing = SHARING_BY_DRIVER};
    ck_assert_int_eq(judge_efforts(efforts, &lab_case, false, &finding), METHOD_HOLDS);
    lab_case.kernel_bytes = 1000;
    ck_assert_int_eq(judge_efforts(efforts, &lab_case, false, &finding) == METHOD_HOLDS, !methods[_i].fault);
    if (methods[_i].fault) ASSERT_CONTAINS(finding.message, methods[_i].fault);
}
