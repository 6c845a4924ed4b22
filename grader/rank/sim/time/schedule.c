#include "rank/sim/time/schedule.h"

#include "rank/host/model_clock.h"
#include "rank/sim/machine/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCHEDULERS = 4,
    ARITHMETIC_LATENCY = 5,
    DOUBLE_LATENCY = 9,
    SPECIAL_LATENCY = 20,
    BRANCH_LATENCY = 12,
    TENSOR_LATENCY = 32
};

/* ptxas unrolls a short loop further, if only loads are in it. */
enum { SHORT_LOOP = 40 };
static const float unrolled_exposure = 0.36F;
static const float merged_load_saving = 0.5F;

/* How many of the card's instructions one of PTX becomes, in all and of each slower kind. */
typedef struct {
    float all, integers, doubles, specials;
} Expansion;

static bool is_one_of(const char *opcode, const char *names) {
    size_t length = strcspn(opcode, ".");
    for (const char *at = names; *at; at += strcspn(at, " "), at += *at == ' ')
        if (strcspn(at, " ") == length && strncmp(at, opcode, length) == 0) return true;
    return false;
}

static Expansion expand_division(const Instruction *at) {
    PtxType type = at->mode.type;
    bool is_rough = strstr(at->ptx->opcode, ".approx") || strstr(at->ptx->opcode, ".full");
    if (!type_is_float(type))
        return type.bits == 64 ? (Expansion){85, 50, 0, 3} : (Expansion){14, 7, 0, 1.5F};
    if (is_rough) return (Expansion){strstr(at->ptx->opcode, ".ftz") ? 1 : 4, 0, 0, 1};
    return type.bits == 64 ? (Expansion){16, 2, 9, 1} : (Expansion){10, 2, 0, 1};
}

static Expansion expand_arithmetic(const Instruction *at) {
    const char *opcode = at->ptx->opcode;
    PtxType type = at->mode.type;
    bool is_float = type_is_float(type);
    if (is_one_of(opcode, "mov cvta first_of")) return (Expansion){at->sources[0].bank >= BANK_WARP, 0, 0, 0};
    if (is_one_of(opcode, "div rem rcp sqrt rsqrt ex2 lg2 sin cos tanh")) return expand_division(at);
    if (is_one_of(opcode, "cvt")) {
        bool is_slow = is_float != type_is_float(at->mode.from) ||
                       (is_float && (type.bits == 64 || at->mode.from.bits == 64));
        return (Expansion){is_slow ? 1 : 0.5F, 0, 0,
                           is_slow && !(is_float && type.bits == 32 && at->mode.from.bits == 32)};
    }
    if (is_one_of(opcode, "popc clz bfind brev")) return (Expansion){1, 0, 0, 1};
    if (is_float && is_one_of(opcode, "neg abs")) return (Expansion){0};
    if (is_float && is_one_of(opcode, "add sub mul fma mad")) return (Expansion){1, 0, type.bits == 64, 0};
    if (is_one_of(opcode, "mul mad"))
        return (Expansion){type.bits == 64 ? 3 : strstr(opcode, ".wide") ? 0.5F : 1, 0, 0, 0};
    /* Sums and shifts often fold into a neighbour. */
    return is_one_of(opcode, "add sub shl") ? (Expansion){0.75F, 0.4F, 0, 0} : (Expansion){1, 1, 0, 0};
}

static Expansion expand(const Instruction *at) {
    if (computes(at)) return expand_arithmetic(at);
    bool is_free = at->op == OP_PARAMETER || at->op == OP_NOTHING || at->op == OP_MISALIGNED ||
                   at->op == OP_WARP_BARRIER ||
                   (at->op == OP_LOAD && at->mode.space == PTX_CONSTANT && !at->sources[0].reg);
    return (Expansion){is_free ? 0 : at->op == OP_CALL ? 10 : 1, 0, 0, 0};
}

static bool may_be_global(const Instruction *at) {
    PtxSpace space = at->mode.space;
    return at->op >= OP_LOAD && at->op <= OP_ATOMIC && space != PTX_SHARED && space != PTX_LOCAL &&
           space != PTX_PARAMETER && space != PTX_CONSTANT;
}

static float tensor_cycles(const Instruction *at) {
    MatrixProduct product = matrix_product_of(at);
    double slowness = product.a == ELEMENT_F64 ? 10 : element_bytes(product.a) / 2.0;
    return (float)(slowness * at->operations * LANES / card_figures()->tensor_flops_per_cycle);
}

/* Returns its latency. */
static float price(const Instruction *at, InstructionCost *cost) {
    const CardFigures *card = card_figures();
    Expansion made = expand(at);
    cost->pipes[PIPE_ISSUE] = made.all / SCHEDULERS;
    cost->pipes[PIPE_INTEGER] = 2 * made.integers / SCHEDULERS;
    cost->pipes[PIPE_DOUBLE] = made.doubles * (float)card->double_cycles;
    cost->pipes[PIPE_SPECIAL] = made.specials * (float)card->special_cycles;
    cost->pipes[PIPE_TENSOR] = at->op == OP_MATRIX_PRODUCT ? tensor_cycles(at) : 0;
    cost->pipes[PIPE_L1] = at->op == OP_TEXTURE ? LANES / 4.0F : at->op >= OP_SHUFFLE && at->op != OP_VOTE;
    if (made.all == 0 || at->is_invariant) return 0;
    if (at->op == OP_MATRIX_PRODUCT) return TENSOR_LATENCY;
    if (at->op == OP_BARRIER) return (float)card->barrier_cycles;
    if (at->op == OP_TEXTURE) return (float)card->l2_cycles / 2;
    if (at->op == OP_LOAD || at->op == OP_ATOMIC || at->op >= OP_SHUFFLE)
        return (float)(may_be_global(at) ? card->l1_cycles : card->shared_cycles) - ARITHMETIC_LATENCY;
    if (at->op == OP_BRANCH || at->op == OP_CALL) return BRANCH_LATENCY;
    return made.all * ARITHMETIC_LATENCY + made.doubles * (DOUBLE_LATENCY - ARITHMETIC_LATENCY) +
           made.specials * SPECIAL_LATENCY;
}

/* What is known of each register, at one point of a basic block. */
typedef struct {
    const Instruction *block; /* in which the next two hold */
    float ready_at;
    unsigned flights;     /* that its value has waited for, one after another */
    bool is_read, varies; /* anywhere in the function; between the lanes of a warp */
} RegisterTiming;

static bool ends_block(const Instruction *at) {
    return (at->op >= OP_FENCE && at->op <= OP_TRAP) || at->op == OP_BARRIER;
}

/* A load cannot start before a store that may be to the same place, unless its memory is marked as read-only.
 */
static void schedule_block(const Instruction *first, const Instruction *end, InstructionCost *costs,
                           RegisterTiming *registers) {
    float finish = 0, slots = 0, stored_at = 0;
    unsigned stored_flights = 0, started_flights = 0;
    bool only_loads = true;
    for (const Instruction *at = first; at < end; at++) {
        InstructionCost *cost = &costs[at - first];
        bool is_global = may_be_global(at), follows_stores = is_global && !strstr(at->ptx->opcode, ".nc");
        float start = follows_stores ? stored_at : 0;
        unsigned flights = follows_stores ? stored_flights : 0;
        for (unsigned i = 0; i <= at->mode.sources; i++) {
            const RegisterTiming *source =
                &registers[i < at->mode.sources ? at->sources[i].reg : at->guard.reg];
            if (source->block != first) continue;
            start = fmaxf(start, source->ready_at);
            if (source->flights > flights) flights = source->flights;
        }
        bool is_awaited =
            is_global && at->mode.results && (at->op == OP_LOAD || registers[at->results[0].reg].is_read);
        float latency = price(at, cost), ready_at = start + (is_global && !is_awaited ? 0 : latency);
        if (is_global && at->op != OP_LOAD) stored_at = start, stored_flights = flights;
        only_loads &= at->op != OP_STORE && at->op != OP_ATOMIC && !(is_awaited && flights);
        cost->exposure = is_awaited;
        flights += is_awaited;
        cost->starts_flight = is_awaited && flights > started_flights;
        if (cost->starts_flight) started_flights = flights;
        for (unsigned i = 0; i < at->mode.results; i++) {
            RegisterTiming *result = &registers[at->results[i].reg];
            *result = (RegisterTiming){first, ready_at, flights, result->is_read, result->varies};
        }
        finish = ends_block(at) ? fmaxf(finish, start) + latency : fmaxf(finish, ready_at);
        slots += cost->pipes[PIPE_ISSUE] * SCHEDULERS;
    }
    bool unrolls = end[-1].op == OP_BRANCH && first->function->code + end[-1].target == first && only_loads &&
                   end - first <= SHORT_LOOP && started_flights && !first->ptx->forbids_unrolling;
    for (const Instruction *at = first; unrolls && at < end; at++)
        costs[at - first].exposure *= unrolled_exposure;
    costs->delay = fmaxf(finish * (unrolls ? unrolled_exposure : 1), 2 * slots);
}

static void survey_registers(const Function *function, RegisterTiming *registers) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const Instruction *at = function->code; at < function->code + function->length; at++) {
            bool varies = !function->ptx->kernel || (at->op != OP_PARAMETER && !computes(at));
            for (unsigned i = 0; i < at->mode.sources; i++) {
                registers[at->sources[i].reg].is_read = true;
                varies |= at->sources[i].bank == BANK_WARP || registers[at->sources[i].reg].varies;
            }
            for (unsigned i = 0; i < at->mode.results && varies; i++) {
                grew |= !registers[at->results[i].reg].varies;
                registers[at->results[i].reg].varies = true;
            }
        }
    }
}

/* ptxas joins four neighbouring words of shared memory into one load, where it knows them to be aligned. */
static bool loads_merge(const Instruction *first) {
    enum { FEWEST = 8, WIDEST = 16 };
    bool merge = first->bundle.length >= FEWEST && first->bundle.length % 4 == 0 && first->size < WIDEST &&
                 first->displacement % WIDEST == 0;
    for (uint32_t i = 1; merge && i < first->bundle.length; i++)
        merge = first[i].displacement == first[i - 1].displacement + first->size;
    return merge;
}

static void note_optimizations(const Instruction *at, InstructionCost *cost,
                               const RegisterTiming *registers) {
    cost->is_combined = at->op == OP_ATOMIC && !type_is_float(at->mode.type) &&
                        !registers[at->sources[0].reg].varies && !mode_has(&at->mode, MOD(CAS) | MOD(EXCH));
    for (uint32_t i = 0; i < at->bundle.length && loads_merge(at); i++) {
        cost[i].pipes[PIPE_L1] -= merged_load_saving;
        cost[i].pipes[PIPE_ISSUE] /= 4;
    }
}

Schedule *schedule_of(Function *function) {
    if (function->notes.schedule) return function->notes.schedule;
    Schedule *schedule = function->notes.schedule =
        allocate(sizeof(Schedule) + function->length * sizeof(InstructionCost), 1);
    RegisterTiming *registers = allocate(function->register_count + 1, sizeof *registers);
    bool *starts_block = allocate(function->length + 1, sizeof *starts_block);
    const Instruction *code = function->code;
    survey_registers(function, registers);
    for (uint32_t i = 0; i < function->length; i++) {
        if (code[i].op == OP_BRANCH) starts_block[code[i].target] = true;
        starts_block[i + 1] |= ends_block(&code[i]) || i + 1 == function->length;
    }
    for (uint32_t first = 0, end = 1; end <= function->length; end++) {
        if (!starts_block[end]) continue;
        schedule_block(code + first, code + end, schedule->costs + first, registers);
        first = end;
    }
    for (uint32_t i = 0; i < function->length; i++)
        note_optimizations(&code[i], &schedule->costs[i], registers);
    free(starts_block);
    free(registers);
    return schedule;
}
