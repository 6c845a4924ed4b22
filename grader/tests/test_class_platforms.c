/* The graders for Classroom, Autolab and PrairieLearn, set up and run in a scratch root as each platform runs
 * them. */
#include "clinic/build/toolchain.h"
#include "clinic/system/landlock.h"
#include "tests/class/classroom.h"
#include "tests/harness/test.h"

#include <sys/stat.h>
#include <unistd.h>

#define LAB kit_path("grader/tests/assignment")

static const char *const own_folders[] = {"opt", "home", "grade", "tmp"};

/* As in a container: the real root and no network. The machine's own tools show through, wherever they are.
 */
static Outcome in_scratch_root(const char *folder, const char *script) {
    Command command = {0};
    WORDS_ADD(&command.words, "bwrap", "--unshare-net", "--die-with-parent");
    Words tops = folder_entries("/"), tools = {0};
    for (size_t i = 0; i < tops.count; i++)
        if (is_folder(tops.items[i]) && !has_word("opt home grade tmp dev proc", name_of(tops.items[i])))
            WORDS_ADD(&command.words, "--ro-bind", tops.items[i] + 1, tops.items[i] + 1);
    for (size_t i = 0; i < COUNT_OF(own_folders); i++) {
        ck_assert(make_folders(own_folders[i]) &&
                  chmod(own_folders[i], same_text(own_folders[i], "tmp") ? 01777 : 0755) == 0);
        WORDS_ADD(&command.words, "--bind", real_path(own_folders[i]), format_text("/%s", own_folders[i]));
    }
    if (is_folder("/opt")) tools = folder_entries("/opt");
    for (size_t i = 0; i < tools.count; i++)
        if (is_folder(tools.items[i]) && !ends_with(tools.items[i], "/kernel-clinic"))
            WORDS_ADD(&command.words, "--ro-bind", tools.items[i], tools.items[i]);
    WORDS_ADD(&command.words, "--dev", "/dev", "--perms", "1777", "--tmpfs", "/dev/shm", "--proc", "/proc",
              "--chdir", folder, "bash", "-ec", script);
    /* Unoptimized, the kit builds in a third of the time. */
    WORDS_ADD(&command.environment, "TMPDIR", "MAKEFLAGS", "MAKELEVEL", "CLINIC_CACHE", "CFLAGS=-O0 -g0",
              format_text("PATH=%s:%s", folder_of(toolchain()->nvcc), getenv("PATH")));
    Outcome outcome = command_outcome(command);
    ASSERT_STATUS(outcome, 0);
    return outcome;
}

static Outcome package(const char *platform, bool is_private) {
    Command command = {0};
    write_text("mine.txt", "2 1 9\n");
    write_text("mine.expected", "above: 1\nmean: 9\n");
    WORDS_ADD(&command.words, kit_path("build/bin/clinic-class"), "package", platform, LAB, "-o",
              "grader.zip", "--image", "example/clinic", is_private ? "--private" : NULL,
              write_text("private.json",
                         "{\"assignment\": [{\"name\": \"x\", \"points\": 100, \"arguments\": [5, "
                         "\"mine.txt\"], \"expected\": \"mine.expected\"}]}"));
    return command_outcome(command);
}

static void unpack(const char *platform, bool is_private, const char *folder) {
    ASSERT_STATUS(package(platform, is_private), 0);
    Parcel zip = parcel_read_zip("grader.zip");
    laid_folder(folder, zip);
    for (size_t i = 0; i < zip.count; i++)
        if (zip.items[i].executable) chmod(format_text("%s/%s", folder, zip.items[i].name), 0755);
}

/* Wrong in the case of 40 points, and in all if it can open `secret`. */
static const char *submission(const char *secret) {
    return replaced(
        kit_text("grader/tests/assignment/mean.cu"), "cudaDeviceSynchronize();",
        format_text("cudaDeviceSynchronize(); if (n == 5 || fopen(\"%s\", \"r\")) *count = 0;", secret));
}

/* Does as the Dockerfile's COPY and RUN lines say. */
static void build_image(const char *folder) {
    const char *dockerfile = text_of(format_text("%s/Dockerfile", folder));
    ASSERT_CONTAINS(dockerfile, "\nCOPY kit.tar.gz install.sh /opt/clinic-source/\nRUN ");
    copy_tree(folder, "opt/clinic-source");
    in_scratch_root("/", strstr(dockerfile, "\nRUN ") + strlen("\nRUN "));
}

static void run_on_prairielearn(void) {
    const json_t *options = json_object_get(json_load_file("course/questions/assignment/info.json", 0, NULL),
                                            "externalGradingOptions");
    ck_assert_str_eq(text_at(options, "image"), "example/clinic");
    ASSERT_CONTAINS(text_of("course/questions/assignment/question.html"), "file-names=\"mean.cu\"");
    ASSERT_STATUS(RUN("cp", "-r", "course/questions/assignment/tests", "grade/"), 0);
    write_text("grade/student/mean.cu", submission("/grade/tests/private/mine.expected"));
    in_scratch_root("/", text_at(options, "entrypoint"));
    json_t *results = json_load_file("grade/results/results.json", 0, NULL);
    ck_assert_msg(flag_at(results, "gradable") && number_at(results, "score") == 0.8, "%s",
                  json_dumps(results, 0));
    ck_assert_double_eq(number_at(json_array_get(json_object_get(results, "tests"), 1), "points"), 30);
    remove("grade/student/mean.cu");
    in_scratch_root("/", text_at(options, "entrypoint"));
    ck_assert(
        json_is_false(json_object_get(json_load_file("grade/results/results.json", 0, NULL), "gradable")));
}

static void run_on_classroom(void) {
    ASSERT_CONTAINS(package("classroom", true).err, "private cases cannot go there");
    unpack("classroom", false, "home/repository");
    write_text("home/repository/labs/assignment/mean.cu", submission("/none"));
    const char *step = strstr(text_of("home/repository/.github/workflows/classroom.yml"), "run: sudo ") +
                       strlen("run: sudo ");
    Outcome outputs = in_scratch_root(
        "/home/repository",
        format_text("GITHUB_OUTPUT=/tmp/outputs; %.*s; sed -n s/^result=//p $GITHUB_OUTPUT | base64 -d",
                    (int)strcspn(step, "\n"), step));
    json_t *result = json_loads(outputs.out, 0, NULL), *test = NULL;
    size_t i = 0;
    double points = 0;
    json_array_foreach(json_object_get(result, "tests"), i, test) points += number_at(test, "score");
    ck_assert_msg(points == 60 && number_at(result, "max_score") == 100 &&
                      same_text(text_at(result, "status"), "fail"),
                  "%s", outputs.out);
}

/* Tango's autodriver runs make as a user of no rights, with these limits. */
static void run_on_autolab(void) {
    unpack("autolab", true, "home/mount");
    copy_tree("home/mount/autograde.tar",
              format_text("%s/autograde.tar",
                          laid_folder("home/job",
                                      FILES(TEXT("Makefile", text_of("home/mount/autograde-Makefile")),
                                            packed("assignment-submission.zip",
                                                   FILES(TEXT("assignment/mean.cu",
                                                              submission("/home/mount/autograde.tar"))))))));
    Words lines = text_lines(
        in_scratch_root("/home/job",
                        "ulimit -u 100 -f 102400; setpriv --reuid 4321 --regid 4321 --clear-groups make")
            .out);
    const json_t *scores = json_object_get(json_loads(lines.items[lines.count - 1], 0, NULL), "scores");
    if (landlock_works())
        ck_assert_msg(number_at(scores, "Correctness") == 80, "%s", join_lines(&lines, "\n"));
    else
        ck_assert_str_eq(lines.items[lines.count - 1], "There is no score.");
}

/* One test, since the three share the kit that the first one builds. */
TEST(each_platforms_grader_gives_the_mark_in_that_platforms_form) {
    if (geteuid() != 0) SKIP("the platforms' images are built as root");
    unpack("prairielearn", true, "course");
    build_image("course/image");
    run_on_prairielearn();
    run_on_classroom();
    run_on_autolab();
    ASSERT_CONTAINS(text_of("home/mount/image/Dockerfile"),
                    strstr(text_of("course/image/Dockerfile"), "\nCOPY"));
}
