/* The commonest instructions again, each as one loop over 32 lanes that the compiler vectorizes. Inactive
 * lanes are computed too, so nothing here may trap. A predicate is a 32-bit lane holding 0 or 1. */
#include "rank/sim/machine/alu.h"
#include "rank/sim/machine/lanes.h"

#include <math.h>
#include <string.h>

typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;

/* A GPU's NaN has no sign, which shows when one is printed. */
static inline u32 single(f32 value) {
    u32 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    u32 is_nan = (u32)((s32)(0x7f800000 - (bits & INT32_MAX)) >> 31);
    return (bits & ~is_nan) | (is_nan >> 1);
}

/* clang-format off */
#define COMPARISONS(X, T) \
    X(setp_lt_##T, "setp.lt." #T, 2, u32, T, T, T, a < b) \
    X(setp_le_##T, "setp.le." #T, 2, u32, T, T, T, a <= b) \
    X(setp_gt_##T, "setp.gt." #T, 2, u32, T, T, T, a > b) \
    X(setp_ge_##T, "setp.ge." #T, 2, u32, T, T, T, a >= b) \
    X(setp_eq_##T, "setp.eq." #T, 2, u32, T, T, T, a == b)

#define MOVES(X, T, U) \
    X(mov_##T, "mov." #T, 1, U, U, U, U, a) \
    X(selp_##T, "selp." #T, 3, U, U, U, u32, c ? a : b)

#define INTEGERS(X, T, U) COMPARISONS(X, T) MOVES(X, T, U) \
    X(setp_ne_##T, "setp.ne." #T, 2, u32, T, T, T, a != b) \
    X(add_##T, "add." #T, 2, U, U, U, U, a + b) \
    X(sub_##T, "sub." #T, 2, U, U, U, U, a - b) \
    X(mul_##T, "mul.lo." #T, 2, U, U, U, U, (a * b)) \
    X(mad_##T, "mad.lo." #T, 3, U, U, U, U, (a * b) + c) \
    X(min_##T, "min." #T, 2, T, T, T, T, a < b ? a : b) \
    X(max_##T, "max." #T, 2, T, T, T, T, a > b ? a : b)

#define BITS(X, N) MOVES(X, b##N, u##N) \
    X(setp_eq_b##N, "setp.eq.b" #N, 2, u32, u##N, u##N, u32, a == b) \
    X(setp_ne_b##N, "setp.ne.b" #N, 2, u32, u##N, u##N, u32, a != b) \
    X(and_b##N, "and.b" #N, 2, u##N, u##N, u##N, u32, (a & b)) \
    X(or_b##N, "or.b" #N, 2, u##N, u##N, u##N, u32, a | b) \
    X(xor_b##N, "xor.b" #N, 2, u##N, u##N, u##N, u32, a ^ b) \
    X(not_b##N, "not.b" #N, 1, u##N, u##N, u32, u32, ~a) \
    X(neg_s##N, "neg.s" #N, 1, u##N, u##N, u32, u32, -a) \
    X(shl_b##N, "shl.b" #N, 2, u##N, u##N, u32, u32, b < (N) ? a << b % (N) : 0) \
    X(shr_u##N, "shr.u" #N, 2, u##N, u##N, u32, u32, b < (N) ? a >> b % (N) : 0) \
    X(shr_s##N, "shr.s" #N, 2, s##N, s##N, u32, u32, a >> (b < (N) ? b : (N) - 1))

#define FLOATS(X, T, U, R, FINISH) COMPARISONS(X, T) MOVES(X, T, U) \
    X(setp_neu_##T, "setp.neu." #T, 2, u32, T, T, T, a != b) \
    X(setp_ltu_##T, "setp.ltu." #T, 2, u32, T, T, T, !(a >= b)) \
    X(setp_leu_##T, "setp.leu." #T, 2, u32, T, T, T, !(a > b)) \
    X(setp_gtu_##T, "setp.gtu." #T, 2, u32, T, T, T, !(a <= b)) \
    X(setp_geu_##T, "setp.geu." #T, 2, u32, T, T, T, !(a < b)) \
    X(add_##T, "add." #T, 2, R, T, T, T, FINISH(a + b)) \
    X(add_rn_##T, "add.rn." #T, 2, R, T, T, T, FINISH(a + b)) \
    X(sub_##T, "sub." #T, 2, R, T, T, T, FINISH(a - b)) \
    X(mul_##T, "mul." #T, 2, R, T, T, T, FINISH((a * b))) \
    X(mul_rn_##T, "mul.rn." #T, 2, R, T, T, T, FINISH((a * b))) \
    X(div_##T, "div.rn." #T, 2, R, T, T, T, FINISH(a / b)) \
    X(rcp_##T, "rcp.rn." #T, 1, R, T, T, T, FINISH(1 / a)) \
    X(neg_##T, "neg." #T, 1, R, T, T, T, FINISH(-a)) \
    X(cvt_##T##_s32, "cvt.rn." #T ".s32", 1, T, s32, u32, u32, (T)a) \
    X(cvt_##T##_u32, "cvt.rn." #T ".u32", 1, T, u32, u32, u32, (T)a) \
    X(cvt_##T##_s64, "cvt.rn." #T ".s64", 1, T, s64, u32, u32, (T)a) \
    X(cvt_##T##_u64, "cvt.rn." #T ".u64", 1, T, u64, u32, u32, (T)a) \
    X(min_##T, "min." #T, 2, R, T, T, T, FINISH(a != a || b < a || (b == a && signbit(b)) ? b : a)) \
    X(max_##T, "max." #T, 2, R, T, T, T, FINISH(a != a || b > a || (b == a && !signbit(b)) ? b : a))

/* name, opcode, number of sources, types of the result and the three sources, value */
#define PLAIN_OPERATIONS(X) \
    INTEGERS(X, s32, u32) INTEGERS(X, u32, u32) INTEGERS(X, s64, u64) INTEGERS(X, u64, u64) \
    BITS(X, 32) BITS(X, 64) FLOATS(X, f32, u32, u32, single) FLOATS(X, f64, u64, f64, (f64)) \
    X(mov_pred, "mov.pred", 1, u32, u32, u32, u32, a & 1) \
    X(not_pred, "not.pred", 1, u32, u32, u32, u32, ~a & 1) \
    X(and_pred, "and.pred", 2, u32, u32, u32, u32, (a & b & 1)) \
    X(or_pred, "or.pred", 2, u32, u32, u32, u32, (a | b) & 1) \
    X(xor_pred, "xor.pred", 2, u32, u32, u32, u32, (a ^ b) & 1) \
    X(mov_u16, "mov.u16", 1, u32, u32, u32, u32, a) \
    X(add_s16, "add.s16", 2, u32, u32, u32, u32, a + b) \
    X(and_b16, "and.b16", 2, u32, u32, u32, u32, (a & b)) \
    X(setp_eq_s16, "setp.eq.s16", 2, u32, u32, u32, u32, ((a ^ b) & UINT16_MAX) == 0) \
    X(setp_ne_s16, "setp.ne.s16", 2, u32, u32, u32, u32, ((a ^ b) & UINT16_MAX) != 0) \
    X(cvt_u32_u16, "cvt.u32.u16", 1, u32, u32, u32, u32, a & UINT16_MAX) \
    X(mul_wide_s32, "mul.wide.s32", 2, s64, s32, s32, u32, (s64)a * b) \
    X(mul_wide_u32, "mul.wide.u32", 2, u64, u32, u32, u32, (u64)a * b) \
    X(mad_wide_s32, "mad.wide.s32", 3, u64, s32, s32, u64, (u64)((s64)a * b) + c) \
    X(mad_wide_u32, "mad.wide.u32", 3, u64, u32, u32, u64, (u64)a * b + c) \
    X(first_of_b32, "first_of.b32", 3, u32, u32, u32, u32, a) \
    X(mul_hi_s32, "mul.hi.s32", 2, s32, s32, s32, u32, (s32)((s64)a * b >> 32)) \
    X(mul_hi_u32, "mul.hi.u32", 2, u32, u32, u32, u32, (u32)((u64)a * b >> 32)) \
    X(div_u32, "div.u32", 2, u32, u32, u32, u32, b ? a / b : UINT32_MAX) \
    X(rem_u32, "rem.u32", 2, u32, u32, u32, u32, b ? a % b : UINT32_MAX) \
    X(div_s32, "div.s32", 2, u32, s32, s32, u32, b == -1 ? -(u32)a : b ? (u32)(a / b) : UINT32_MAX) \
    X(rem_s32, "rem.s32", 2, s32, s32, s32, u32, b == -1 ? 0 : b ? a % b : -1) \
    X(cvt_s64_s32, "cvt.s64.s32", 1, s64, s32, u32, u32, a) \
    X(cvt_u64_u32, "cvt.u64.u32", 1, u64, u32, u32, u32, a) \
    X(cvt_u32_u64, "cvt.u32.u64", 1, u32, u64, u32, u32, (u32)a) \
    X(cvt_f64_f32, "cvt.f64.f32", 1, f64, f32, u32, u32, a) \
    X(cvt_f32_f64, "cvt.rn.f32.f64", 1, u32, f64, u32, u32, single((f32)a)) \
    X(abs_f32, "abs.f32", 1, u32, f32, u32, u32, single(fabsf(a))) \
    X(abs_f64, "abs.f64", 1, f64, f64, u32, u32, fabs(a)) \
    X(sqrt_f32, "sqrt.rn.f32", 1, u32, f32, u32, u32, single(sqrtf(a))) \
    X(sqrt_f64, "sqrt.rn.f64", 1, f64, f64, u32, u32, sqrt(a))

#define FUSED_OPERATIONS(X) \
    X(fma_f32, "fma.rn.f32", 3, u32, f32, f32, f32, single(fmaf(a, b, c))) \
    X(fma_f64, "fma.rn.f64", 3, f64, f64, f64, f64, fma(a, b, c))

/* The result may be one of the sources, but then lane for lane, which ivdep allows. */
#ifdef __clang__
#define LANES_ARE_INDEPENDENT
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

#define DEFINE(name, opcode, sources, R, A, B, C, value) \
    static void name(void *result, const void *first, const void *second, const void *third) { \
        LANES_ARE_INDEPENDENT for (unsigned lane = 0; lane < LANES; lane++) { \
            A a = ((const A *)first)[lane]; \
            B b = (sources) > 1 ? ((const B *)second)[lane] : 0; \
            C c = (sources) > 2 ? ((const C *)third)[lane] : 0; \
            (void)b, (void)c; \
            ((R *)result)[lane] = (value); \
        } \
    }
#define DEFINE_PLAIN(...) VECTORIZED DEFINE(__VA_ARGS__)
#define DEFINE_FUSED(...) VECTORIZED_FMA DEFINE(__VA_ARGS__)
#define ROW(name, opcode, sources, R, A, B, C, value) \
    {opcode, name, {sizeof(R), sizeof(A), (sources) > 1 ? sizeof(B) : 0, (sources) > 2 ? sizeof(C) : 0}},

PLAIN_OPERATIONS(DEFINE_PLAIN)
FUSED_OPERATIONS(DEFINE_FUSED)
static const WarpOperation operations[] = {PLAIN_OPERATIONS(ROW) FUSED_OPERATIONS(ROW)};
/* clang-format on */

const WarpOperation *warp_operation_named(const char *opcode) {
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strcmp(opcode, operations[i].opcode) == 0) return &operations[i];
    return NULL;
}
