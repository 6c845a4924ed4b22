/* The reports: the patterns of wrong answers, the one screen, colour, and the pictures. */
#include "clinic/report/drawing.h"
#include "clinic/report/scorecard.h"
#include "clinic/report/terminal.h"
#include "suite/wrong_cells.h"
#include "tests/harness/test.h"

#include <fcntl.h>
#include <stdlib.h>

enum { SCREEN_LINES = 30, LINES_AROUND_SCORECARD = 3 /* the title's two, and make's last word */ };

static const struct {
    const char *map;
    int rows, ranks;
    const char *pattern;
} patterns[] = {
    {".......xxx", 1, 1, "only the last 3 elements"},
    {"x.........", 1, 1, "only the first element"},
    {"...xxx....", 1, 1, "only elements 3 to 5"},
    {"..xxxxxxxx", 1, 1, "every element from element 2 on"},
    {"xxxxxxxxxx", 2, 1, "every element"},
    {".x..x..x..", 1, 1, "one element in every 3, from element 1 on"},
    {".xx....x..", 1, 1, ""},
    {"....xxxxxx", 1, 3, "all but rank 0's elements, in an even split"},
    {"..........xxxx", 7, 3, "all of rank 2's rows, in an even split"},
    {"..x..x..x", 3, 1, "only the last column"},
    {"....xx.xx", 3, 1, "only the block from [1][1] to [2][2]"},
};

TEST_LOOP(report_names_the_pattern_of_wrong_cells, COUNT_OF(patterns)) {
    int size = (int)strlen(patterns[_i].map);
    bool *wrong = allocate((size_t)size, sizeof *wrong);
    for (int i = 0; i < size; i++) wrong[i] = patterns[_i].map[i] == 'x';
    WrongCells cells = {wrong, patterns[_i].rows, size / patterns[_i].rows};
    Phrase found = wrong_cells_pattern(cells, patterns[_i].ranks);
    ck_assert_str_eq(found.text, patterns[_i].pattern);
}

TEST(report_maps_a_large_array_in_tiles) {
    bool wrong[65] = {[0] = true, [63] = true, [64] = true};
    Picture picture;
    wrong_cells_draw((WrongCells){wrong, 1, COUNT_OF(wrong)}, &picture);
    ck_assert_str_eq(picture.map, "+....................x");
}

TEST(report_fits_a_screen_however_much_is_wrong) {
    Lab lab = {.folder = kit_path("labs/ring")};
    Verdict verdict = {.lab = &lab, .built = true, .cases = allocate(40, sizeof(CaseVerdict))};
    Finding finding = {
        .kind = KIND_DEADLOCK, .place = {write_text("a.c", "one\ntwo\n"), 1, 1}, .message = "first"};
    finding_say(finding.idea, "%0*d %0*d", PROSE_WIDTH, 0, PROSE_WIDTH, 0);
    for (int i = 0; i < FINDING_MOST_RELATED; i++)
        finding_relate(&finding, i % 3 ? (Place){"a.c", 1 + i % 2, 0} : (Place){0}, "a note");
    for (int i = 0; i < 40; i++) {
        LIST_ADD(lab.cases, (LabCase){.name = "a case with a long name", .ranks = 7});
        LIST_ADD(verdict.findings, finding);
        verdict.cases[i].passed = i % 2;
    }
    FILE *screen = fopen("screen", "we");
    print_scorecard(screen, &verdict, false);
    fclose(screen);
    char *rest = read_file("screen", NULL);
    ck_assert(starts_with(rest, "a.c:1:1: error: first"));
    ASSERT_CONTAINS(rest, "make hint");
    int lines = LINES_AROUND_SCORECARD;
    while (next_line(&rest)) lines++;
    ck_assert_int_le(lines, SCREEN_LINES);
}

TEST(report_is_coloured_on_a_terminal_unless_refused) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0) SKIP("no terminal can be opened");
    FILE *screen = fdopen(terminal, "w");
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    ck_assert_str_ne(style(screen, STYLE_BAD), "");
    setenv("NO_COLOR", "1", 1);
    ck_assert_str_eq(style(screen, STYLE_BAD), "");
    fclose(screen);
}

static const struct {
    const char *file, *ranks, *drawn;
    PictureKind kind;
    int arrows;
} pictured[] = {
    {"cuda/bug-bounds-off-by-one.cu", "1", "class='outside bad'", PICTURE_MEMORY, 1},
    {"cuda/bug-barrier-missing.cu", "1", "class='inside bad'", PICTURE_MEMORY, 2},
    {"mpi/bug-ring-receives-first.c", "3", "class='actor bad'", PICTURE_WAITS, 3},
};

TEST_LOOP(report_draws_an_overrun_a_race_and_a_deadlock, COUNT_OF(pictured)) {
    Outcome run = CLINIC("run", "-n", pictured[_i].ranks,
                         kit_path(format_text("grader/tests/corpus/%s", pictured[_i].file)));
    ASSERT_STATUS(run, 1);
    Picture picture = picture_from_json(json_object_get(outcome_first_finding(&run), "picture"));
    ck_assert_int_eq(picture.kind, pictured[_i].kind);
    ck_assert_int_eq(picture.arrow_count, pictured[_i].arrows);
    FILE *page = fopen("page", "we");
    draw_picture(page, &picture);
    fclose(page);
    const char *drawing = read_file("page", NULL);
    ASSERT_CONTAINS(drawing, pictured[_i].drawn);
}
