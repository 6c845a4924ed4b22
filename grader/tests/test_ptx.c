/* The PTX parser: what it makes of good text, and that damaged text only ever gets a clear error. */
#include "tests/harness/test.h"

#include "rank/sim/ptx/ptx.h"

#include <ctype.h>
#include <stdlib.h>

enum { SEEDS = 8, DAMAGED_TEXTS = 1500, MOST_WOUNDS = 4, LONGEST_WOUND = 40 };

#define HEADER ".version 9.0\n.target sm_75\n.address_size 64\n"

static const char sample[] = HEADER
    ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
    ".const .align 4 .b8 table[8] = {0, 0, 128, 63};\n"
    ".global .attribute(.managed) .align 4 .f32 scale = 0f3F800000;\n"
    ".global .u64 pointers[] = {generic(table)+4, vprintf};\n"
    ".extern .shared .align 16 .b8 dynamic[];\n"
    ".visible .entry sum(.param .u64 .ptr .global .align 1 in, .param .align 8 .b8 pair[16])\n"
    ".maxntid 64, 2, 1\n{\n"
    "  .reg .pred %p<2>; .reg .b32 %r<12>, spare; .reg .f64 %fd<2>;\n"
    "  .shared .align 4 .b8 tile[4][64]; /* a comment */\n"
    "  .loc 1 7 3\n  mov.u32 %r1, %tid.x; // another\n"
    "  .loc 2 80 1, function_name $L__info0, inlined_at 1 7 3\n"
    "  .loc 2 90 5, function_name $L__info1+2, inlined_at 2 80 1\n"
    "$L__top:\n  ld.shared.L1::evict_last.v2.u32 {%r2, _}, [tile+-8];\n"
    "  { .reg .pred p; shfl.sync.up.b32 %r11|p, %r2, 0x1, 0, -1; @!p bra done; done: }\n"
    "  add.f64 %fd1, %fd0, -1.5e-1;\n  .pragma \"nounroll\";\n"
    "  targets: .branchtargets $L__top, $L__end;\n  brx.idx %r1, targets;\n"
    "  { .param .b64 a0; .param .b32 r0; call.uni (r0), vprintf, (a0, a0); }\n"
    "$L__end:\n  @%p1 bra $L__top;\n}\n"
    ".file 1 \"/a b/caf\\303\\251.cu\"\n.file 2 \"x.h\", 0, 0\n.section .debug_str { $L__info0: .b8 95,0 }\n";

TEST(reads_every_construct) {
    PtxModule *module = ptx_parse(sample, strlen(sample));
    ck_assert_str_eq(module->error, "");
    ck_assert_str_eq(ptx_file_path(module, 1), "/a b/caf\303\251.cu");
    ck_assert(module->variables.items[1]->managed);
    const PtxVariable *pointers = module->variables.items[2];
    ck_assert_uint_eq(pointers->size, 16);
    ck_assert_ptr_eq(pointers->initial.items[0].variable, module->variables.items[0]);
    ck_assert_uint_eq(pointers->initial.items[0].value, 4);

    const PtxFunction *sum = module->functions.items[1];
    const PtxInstruction *code = sum->instructions.items;
    ck_assert_uint_eq(sum->most_threads, 128);
    ck_assert_uint_eq(sum->parameters.items[0]->alignment, 8);
    ck_assert_uint_eq(sum->variables.items[0]->size, 256);
    ck_assert_uint_eq(sum->instructions.count, 8);
    ck_assert_int_eq((int64_t)code[1].operands[1].value, -8);
    ck_assert_uint_eq(code[1].location->inlined_at->inlined_at->line, 7);
    ck_assert_uint_eq(code[2].operands[0].items[0].index, 2 + 11);
    ck_assert(code[3].guard.negated);
    ck_assert_uint_eq(code[3].operands[0].index, 4);
    ck_assert_uint_eq(code[4].operands[2].value, 0xbfc3333333333333);
    ck_assert_uint_eq(code[5].operands[1].items[1].index, 7);
    ptx_free(module);
}

static const struct {
    const char *text, *error;
} refusals[] = {
    {"", "line 1: expected '.version' but the text ends"},
    {HEADER ".entry k() {\nmov.u32 %r1 1;\n}", "line 5: expected ';' but found '1'"},
    {HEADER ".entry k() {\nbra away; }", "line 5: 'away' is not declared in k"},
    {HEADER ".entry k() { .reg .b32 %r<99999999>; }", "line 4: expected a whole number from 0 to 1048576"},
    {HEADER ".global .u32 two[2] = {1, 2, 3};", "line 4: too many values for two"},
    {HEADER ".global .u64 vast[70000][70000];", "line 4: vast is 4 GiB or more"},
    {HEADER "/* open", "line 4: a comment is never closed"},
};

TEST_LOOP(names_the_line_and_the_cause, COUNT_OF(refusals)) {
    PtxModule *module = ptx_parse(refusals[_i].text, strlen(refusals[_i].text));
    ck_assert_str_eq(module->error, refusals[_i].error);
    ptx_free(module);
}

/* Cuts, overwrites, repeats or deletes a stretch of the text, which has room to grow. Returns its new length.
 */
static size_t wound(char *text, size_t length, unsigned *seed) {
    static const char marks[] = "{}[]()<>,;:|!@%.\"\\/*-+0 \n";
    size_t at = (size_t)rand_r(seed) % length, span = 1 + (size_t)rand_r(seed) % LONGEST_WOUND;
    int kind = rand_r(seed) % 10;
    if (span >= length - at || kind == 0) return at + 1;
    if (kind < 3) text[at] = (char)rand_r(seed);
    if (kind >= 3 && kind < 6) text[at] = marks[(size_t)rand_r(seed) % sizeof marks];
    if (kind < 6) return length;
    size_t from = kind < 8 ? at : at + span, to = kind < 8 ? at + span : at;
    memmove(text + to, text + from, length - from);
    return length + to - from;
}

TEST_LOOP(damaged_text_gets_a_clear_error, SEEDS) {
    unsigned seed = (unsigned)_i, refused = 0;
    for (unsigned round = 0; round < DAMAGED_TEXTS; round++) {
        char text[sizeof sample + (size_t)MOST_WOUNDS * LONGEST_WOUND];
        size_t length = strlen(sample);
        memcpy(text, sample, sizeof sample);
        for (unsigned i = 0; i <= round % MOST_WOUNDS; i++) length = wound(text, length, &seed);
        char *exact = memcpy(allocate(length, 1), text, length); /* so that ASan sees a read past the end */
        PtxModule *module = ptx_parse(exact, length);
        bool clear =
            !module->error[0] || (strncmp(module->error, "line ", 5) == 0 && strstr(module->error, ": "));
        for (const char *c = module->error; *c; c++) clear &= isprint((unsigned char)*c) != 0;
        if (!clear) ck_abort_msg("seed %d, round %u: %s", _i, round, module->error);
        refused += module->error[0] != '\0';
        ptx_free(module);
        free(exact);
    }
    ck_assert_uint_gt(refused, DAMAGED_TEXTS / 2);
}
