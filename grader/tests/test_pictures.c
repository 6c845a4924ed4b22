/* The labs' readers of pictures, and halves. */
#include "../../labs/convolution/pgm.h"
#include "../../labs/train/idx.h"
#include "halves.h"
#include "tests/harness/test.h"

static const char *const spellings[] = {
    "P2\n3 1\n255\n0 51 255\n",
    "\xEF\xBB\xBFP2\r\n# saved on Windows\r\n3 1\r\n255\r\n0\t51\t255",
    "P2 3#wide\n1 5 0 1 5",
};

static void assert_three_shades(const char *path) {
    Arrays input = {0};
    char error[LINES_ERROR] = "";
    pgm_read(path, &input, error);
    ck_assert_str_eq(error, "");
    ck_assert_int_eq(*ARRAY(&input, "columns", int), 3);
    const float shades[] = {0, 51, 255};
    for (size_t i = 0; i < COUNT_OF(shades); i++)
        ck_assert_float_eq(ARRAY(&input, "picture", float)[i], shades[i]);
}

TEST_LOOP(a_pgm_is_read_however_it_is_spelt, COUNT_OF(spellings)) {
    assert_three_shades(write_text("a.pgm", spellings[_i]));
}

TEST(a_pgm_that_was_written_is_read_back) {
    ck_assert_int_eq(pgm_write("a.pgm", (double[]){0, 51, 255}, 1, 3), 0);
    assert_three_shades("a.pgm");
}

static const char *const faults[][2] = {{"", "not a PGM"},
                                        {"P6 1 1 255 abc", "not a PGM"},
                                        {"P2 99999999999 1 255", "from 1 to 16384"},
                                        {"P2 1 1 65535 7", "from 1 to 255"},
                                        {"P2 2 1 255 7", "ends before"},
                                        {"P5 2 1 255 a", "ends before"},
                                        {"P2 2 1 255 7 1.5", "not a number"},
                                        {"P2 1 1 9 10", "not a number"}};

TEST_LOOP(a_bad_pgm_is_refused_by_its_fault, COUNT_OF(faults)) {
    char error[LINES_ERROR] = "";
    pgm_read(write_text("a.pgm", faults[_i][0]), &(Arrays){0}, error);
    ASSERT_CONTAINS(error, faults[_i][1]);
}

TEST(idx_files_give_examples_or_a_fault) {
    unsigned char pictures[16 + IDX_PIXELS] = {0, 0, 8,        3, 0, 0, 0,        1,  0,
                                               0, 0, IDX_SIDE, 0, 0, 0, IDX_SIDE, 255};
    write_file("train-images-idx3-ubyte", (const char *)pictures, sizeof pictures);
    write_file("train-labels-idx1-ubyte", "\0\0\10\1\0\0\0\1\7", 9);
    float examples[2 * (IDX_PIXELS + 1)];
    char error[LINES_ERROR] = "";
    ck_assert(idx_read_examples(".", "train", examples, 1, error));
    ck_assert_float_eq_tol(examples[0] - examples[1], 1, 1e-6F);
    ck_assert_float_eq(examples[IDX_PIXELS], 7);
    ck_assert(!idx_read_examples(".", "train", examples, 2, error));
    ASSERT_CONTAINS(error, "ends too soon");
    write_text("train-labels-idx1-ubyte", "\x1f\x8b still packed");
    ck_assert(!idx_read_examples(".", "train", examples, 1, error));
    ASSERT_CONTAINS(error, "not an unpacked IDX file");
}

TEST(halves_have_the_bits_of_ieee_754) {
    const float values[] = {0, 1, -2.5F, 65504, 0x1p-14F, 0x1p-24F};
    HalfBits halves[COUNT_OF(values)];
    halves_from_floats(halves, values, COUNT_OF(values));
    ck_assert_mem_eq(halves, ((HalfBits[]){0, 0x3C00, 0xC100, 0x7BFF, 0x0400, 0x0001}), sizeof halves);
    ck_assert_float_eq(as_half_holds_it(1 + 0x1.8p-10F), 1 + 0x1p-10F);
}
