/* Which of the files in a student's folder are compiled. Nothing is compiled here. */
#include "clinic/course/course.h"
#include "clinic/judge/lab.h"
#include "clinic/judge/student_files.h"
#include "tests/harness/test.h"

#define ANSWER "double dot_product(const double *a, const double *b, int n, MPI_Comm comm) "
#define CALLS_SUM ANSWER "{ return sum(a, n); }\n"
#define DECLARES_SUM "double sum(const double *a, int n);\n"
#define DEFINES_SUM "double sum(const double *values, int count) { return 0; }\n"

enum { MOST_FILES = 4 };

static const struct {
    const char *files[MOST_FILES][2]; /* the first is dot.cu */
    const char *all, *compiled;       /* besides dot.cu */
} folders[] = {
    {{{"dot.cu", "#include \"dot.h\"\n#include \"a.h\"\n" CALLS_SUM},
      {"a.h", DECLARES_SUM},
      {"b.cpp", DEFINES_SUM},
      {"dot.h", "edited"}},
     "a.h b.cpp",
     "b.cpp"},
    {{{"dot.cu", "#include \"sum.cu\"\n" CALLS_SUM}, {"sum.cu", DEFINES_SUM}}, "sum.cu", ""},
    {{{"dot.cu", "// #include \"a.h\"\n#if 0\n#include \"sum.cu\"\n#endif\n" DECLARES_SUM CALLS_SUM},
      {"a.h", ""},
      {"sum.cu", DEFINES_SUM}},
     "sum.cu",
     "sum.cu"},
    /* Backups, scratch programs and drafts. */
    {{{"dot.cu", DEFINES_SUM CALLS_SUM},
      {"dot_old.cu", DEFINES_SUM CALLS_SUM},
      {"try.cu", "int main() {}"},
      {"notes.c", "it's { not even C"}},
     "",
     ""},
    {{{"dot.cu", DECLARES_SUM CALLS_SUM},
      {"a.cu", DEFINES_SUM CALLS_SUM},
      {"b.cu", DEFINES_SUM "int main(void) {}"},
      {"sums.cu", DEFINES_SUM "#ifdef TEST\nint main(void) {}\n#endif"}},
     "sums.cu",
     "sums.cu"},
    {{{"dot.cu", "#include \"total.cuh\"\n" CALLS_SUM},
      {"total.cuh", DECLARES_SUM},
      {"old.cu", DEFINES_SUM},
      {"total.cu", DEFINES_SUM}},
     "total.cuh total.cu",
     "total.cu"},
    {{{"dot.cu", DECLARES_SUM ANSWER "{ return fmax(1, 2); }"},
      {"draft.cu", DEFINES_SUM "double fmax(double a, double b) { broken }"}},
     "",
     ""},
    /* The kinds of thing that another file may define. */
    {{{"dot.cu", "template <class T = float> __global__ void add(T *a);\n" ANSWER "{ add<<<1, 1>>>(a); }"},
      {"k.cu", "template <class T> __global__ void __launch_bounds__(256) add(T *a) {}"}},
     "k.cu",
     "k.cu"},
    {{{"dot.cu",
       "namespace my { class Pool { public: Pool(int n); ~Pool(); }; }\n" ANSWER "{ my::Pool p(n); }"},
      {"pool.cc", "my::Pool::Pool(int n) : size(n) {}"}},
     "pool.cc",
     "pool.cc"},
    {{{"dot.cu", "extern \"C\" {\nextern const int table[];\n}\n" ANSWER "{ return table[0]; }"},
      {"table.c", "const int table[2] = {1, 2};"}},
     "table.c",
     "table.c"},
    {{{"dot.cu", "float sum(const float *a, int n) {}\n" ANSWER "{ " DECLARES_SUM "return sum(a, n); }"},
      {"sum.cu", "int next(void);\ndouble sum(const double *a, int n) { return next(); }"},
      {"next.c", "int next() { return 1; }"}},
     "sum.cu next.c",
     "sum.cu next.c"},
    {{{"dot.cu", "#include \"dot.h\"\n"}, {"host.cu", CALLS_SUM}}, "host.cu", "host.cu"},
    {{{"dot.cu", "#include \"./util/../util/a.h\"\n#include \"../outside.h\"\n" CALLS_SUM},
      {"util/a.h", "#include \"a.h\"\n" DECLARES_SUM},
      {"util/a.cu", DEFINES_SUM},
      {"saved/1/a.cu", DEFINES_SUM}},
     "util/a.h util/a.cu",
     "util/a.cu"},
};

static const char *besides_the_first(const Words *paths) {
    const char *names = "";
    for (size_t i = 1; i < paths->count; i++)
        names = joined(names, " ", path_within(paths->items[i], real_path("work")));
    return names;
}

TEST_LOOP(an_answer_is_the_named_files_and_what_they_need, COUNT_OF(folders)) {
    remove_tree("work");
    write_text("outside.h", "");
    for (size_t i = 0; i < MOST_FILES && folders[_i].files[i][0]; i++)
        write_text(format_text("work/%s", folders[_i].files[i][0]), folders[_i].files[i][1]);
    Lab lab = lab_open("dot-product", "work");
    ck_assert_str_eq(besides_the_first(&lab.student_files), folders[_i].all);
    ck_assert_str_eq(besides_the_first(&lab.student_sources), folders[_i].compiled);
}

TEST(no_given_file_of_any_lab_is_taken_for_the_student_s) {
    Words labs = course_labs(kit_path("labs"));
    ck_assert_uint_gt(labs.count, 0);
    for (size_t i = 0; i < labs.count; i++) {
        Lab lab = lab_open(labs.items[i], NULL);
        ck_assert_msg(!lab.has_extra_files, "%s", lab.student_files.items[lab.student_files.count - 1]);
    }
}
