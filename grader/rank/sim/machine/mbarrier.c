#include "rank/sim/machine/mbarrier.h"

#include "rank/sim/machine/lowering.h"

enum {
    FIELD_BITS = 21,
    PENDING_SHIFT = 0,
    EXPECTED_SHIFT = FIELD_BITS,
    BYTES_SHIFT = 2 * FIELD_BITS,
    PHASE_SHIFT = 3 * FIELD_BITS
};

static uint64_t field_plus(uint64_t state, unsigned shift, uint64_t change) {
    return ((state >> shift) + change) & low_bits(FIELD_BITS);
}

uint64_t mbarrier_updated(Lane *lane) {
    uint64_t state = lane->in[0], phase = state >> PHASE_SHIFT;
    uint64_t pending = field_plus(state, PENDING_SHIFT, -lane->in[1]),
             bytes = field_plus(state, BYTES_SHIFT, lane->in[2]);
    uint64_t expected = field_plus(state, EXPECTED_SHIFT, -lane->in[3]);
    if (!pending && !bytes) {
        phase = !phase;
        pending = expected;
    }
    return phase << PHASE_SHIFT | bytes << BYTES_SHIFT | expected << EXPECTED_SHIFT |
           pending << PENDING_SHIFT;
}

static const char *in_its_space(const Lowering *lowering, const char *opcode) {
    return format_text("%s%s.b64", opcode, opcode_space(lowering->original->opcode));
}

static void lower_wait(Lowering *lowering, const PtxOperand *operands) {
    PtxOperand phase = VALUE(64, "shr.u64", VALUE(64, in_its_space(lowering, "ld.acquire.cta"), operands[1]),
                             literal(PHASE_SHIFT));
    PtxOperand awaited = opcode_has(lowering->original->opcode, "parity")
                             ? VALUE(64, "and.b64", VALUE(64, "cvt.u64.u32", operands[2]), literal(1))
                             : VALUE(64, "shr.u64", operands[2], literal(PHASE_SHIFT));
    EMIT("setp.ne.b64", operands[0], phase, awaited);
}

bool lower_mbarrier(Lowering *lowering) {
    const char *opcode = lowering->original->opcode, *update = "mbarrier_update.release.cta";
    const PtxOperand *operands = lowering->original->operands, none = literal(0),
                     unused = {.kind = PTX_NOTHING};
    uint32_t count = lowering->original->operand_count;
    bool drops = opcode_has(opcode, "arrive_drop"), expects = opcode_has(opcode, "expect_tx");
    if ((drops || opcode_has(opcode, "arrive")) && count >= 2) {
        PtxOperand arrivals = count > 2 && !expects ? operands[2] : literal(1);
        EMIT(in_its_space(lowering, update), operands[0], operands[1], arrivals,
             count > 2 && expects ? operands[2] : none, drops ? arrivals : none);
    } else if ((expects || opcode_has(opcode, "complete_tx")) && count == 2) {
        EMIT(in_its_space(lowering, update), unused, operands[0], none,
             expects ? operands[1] : VALUE(32, "neg.s32", operands[1]), none);
    } else if ((opcode_has(opcode, "test_wait") || opcode_has(opcode, "try_wait")) && count >= 3) {
        lower_wait(lowering, operands);
    } else if (opcode_has(opcode, "init") && count == 2) {
        EMIT(in_its_space(lowering, "st"), operands[0],
             VALUE(64, "mul.wide.u32", operands[1], literal(1 << EXPECTED_SHIFT | 1 << PENDING_SHIFT)));
    } else if (opcode_has(opcode, "pending_count") && count == 2) {
        EMIT("cvt.u32.u64", operands[0],
             VALUE(64, "and.b64", operands[1], literal((int64_t)low_bits(FIELD_BITS))));
    } else if (opcode_has(opcode, "inval")) {
        emit(lowering, (PtxOperand){0}, "nothing", NULL, 0);
    } else {
        return false;
    }
    return true;
}
