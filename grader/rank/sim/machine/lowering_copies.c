/* Rewrites cp.async. The bytes move at once, but the checkers are told that they have not arrived until the
 * thread waits for them. A bulk copy is a loop that its one thread runs, before it tells the barrier. */
#include "rank/sim/machine/lowering.h"
#include "rank/sim/machine/mode.h"

#include <string.h>

enum { WORD = 4, WIDEST = 16 };

static const char *vector_opcode(const char *opcode, int64_t size) {
    return format_text("%s%s.b32", opcode, size == WIDEST ? ".v4" : size > WORD ? ".v2" : "");
}

static PtxOperand new_words(Lowering *lowering, int64_t size) {
    PtxOperand words[WIDEST / WORD];
    for (int64_t i = 0; i < size / WORD; i++) words[i] = VALUE(32, "mov.b32", literal(0));
    return operand_list(words, (uint32_t)(size / WORD));
}

/* Only the first `given` bytes are read, and the rest are zeros. */
static void load_some(Lowering *lowering, PtxOperand words, PtxOperand source, PtxOperand given,
                      int64_t size) {
    PtxOperand is_whole = VALUE(1, "setp.ge.u32", given, literal(size));
    EMIT_IF(is_whole, vector_opcode("ld.global", size), words, source);
    uint32_t exits[WIDEST];
    for (int64_t at = 0; at + 1 < size; at++) {
        exits[at] = emit_branch(
            lowering, VALUE(1, "or.pred", is_whole, VALUE(1, "setp.le.u32", given, literal(at))), 0);
        PtxOperand word = words.items[at / WORD];
        EMIT("bfi.b32", word, VALUE(32, "ld.global.u8", displaced(source, at)), word,
             literal(8 * (at % WORD)), literal(8));
    }
    for (int64_t at = 0; at + 1 < size; at++) land_branch(lowering, exits[at]);
}

static bool lower_one_copy(Lowering *lowering, const PtxOperand *operands, uint32_t count) {
    int64_t size = count >= 3 && operands[2].kind == PTX_INTEGER ? (int64_t)operands[2].value : 0;
    if (size != WORD && size != WIDEST / 2 && size != WIDEST) return false;
    PtxOperand words = new_words(lowering, size), given = count > 3 ? operands[3] : operands[2];
    if (given.kind == PTX_INTEGER && (int64_t)given.value == size)
        EMIT(vector_opcode("ld.global", size), words, operands[1]);
    else if (given.kind == PTX_REGISTER && lowering->register_bits.items[given.index] == 1)
        EMIT_IF(negation(given), vector_opcode("ld.global", size), words, operands[1]);
    else
        load_some(lowering, words, operands[1], given, size);
    EMIT(vector_opcode("st_async.shared", size), operands[0], words);
    return true;
}

static bool lower_bulk_copy(Lowering *lowering, const PtxOperand *operands, uint32_t count) {
    const char *opcode = lowering->original->opcode;
    bool to_shared = strcmp(opcode_space(opcode), ".shared") == 0;
    if (opcode_has(opcode, "tensor") || !opcode_has(opcode, "global") || count < 3U + to_shared) return false;
    PtxOperand to = address_register(lowering, operands[0]), from = address_register(lowering, operands[1]);
    PtxOperand left = VALUE(32, "mov.u32", operands[2]), words = new_words(lowering, WIDEST);
    require_alignment(lowering, VALUE(64, "cvt.u64.u32", left), WIDEST);
    uint32_t top = (uint32_t)lowering->instructions.count,
             exit = emit_branch(lowering, VALUE(1, "setp.eq.u32", left, literal(0)), 0);
    EMIT(vector_opcode(to_shared ? "ld.global" : "ld.shared", WIDEST), words, from);
    EMIT(vector_opcode(to_shared ? "st.shared" : "st.global", WIDEST), to, words);
    EMIT("add.s64", to, to, literal(WIDEST));
    EMIT("add.s64", from, from, literal(WIDEST));
    EMIT("sub.s32", left, left, literal(WIDEST));
    emit_branch(lowering, (PtxOperand){0}, top);
    land_branch(lowering, exit);
    if (to_shared)
        EMIT("mbarrier_update.release.cta.shared.b64", {.kind = PTX_NOTHING}, operands[3], literal(0),
             VALUE(32, "neg.s32", operands[2]), literal(0));
    return true;
}

bool lower_async_copy(Lowering *lowering) {
    const char *opcode = lowering->original->opcode;
    const PtxOperand *operands = lowering->original->operands;
    uint32_t count = lowering->original->operand_count - opcode_has(opcode, "L2::cache_hint");
    bool commits = opcode_has(opcode, "commit_group"), waits = opcode_has(opcode, "wait_group") && count == 1;
    bool arrives = opcode_has(opcode, "arrive") && count == 1;
    if (opcode_has(opcode, "bulk") && (commits || waits || opcode_has(opcode, "prefetch"))) {
        emit(lowering, (PtxOperand){0}, "nothing", NULL, 0);
        return true;
    }
    if (opcode_has(opcode, "bulk")) return lower_bulk_copy(lowering, operands, count);
    if (!commits && !waits && !arrives && !opcode_has(opcode, "wait_all"))
        return lower_one_copy(lowering, operands, count);
    if (!waits) emit(lowering, (PtxOperand){0}, "copy_commit", NULL, 0);
    if (!commits) EMIT("copy_wait.b32", waits ? operands[0] : literal(0));
    if (arrives)
        EMIT(format_text("mbarrier_update.release.cta%s.b64", opcode_space(opcode)), {.kind = PTX_NOTHING},
             operands[0], literal(opcode_has(opcode, "noinc")), literal(0), literal(0));
    return true;
}
