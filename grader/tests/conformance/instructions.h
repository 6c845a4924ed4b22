/* The instructions under test. EXACT(result, a, b, c, text) runs PTX on edge values of the given kinds, and
 * NEAR(kind, ulps, error, name, value) is a value that may differ from the GPU's by so many units in the last
 * place or by so much absolutely. Kinds: H, R and L are integers of 16, 32 and 64 bits, and S is a shift or a
 * bit position; X, F and D are floats of 16, 32 and 64 bits, and Y is two halves. */
/* clang-format off */
#define OP1(T, A, op) EXACT(T, A, A, A, op " %0, %1;")
#define OP2(T, A, B, op) EXACT(T, A, B, B, op " %0, %1, %2;")
#define OP3(T, A, B, C, op) EXACT(T, A, B, C, op " %0, %1, %2, %3;")
#define PREDICATE(A, B, code) EXACT(R, A, B, R, "{.reg .pred p, q, c; setp.gt.s32 c, %3, 0; setp.eq.b32 q, %3, 1; " code \
                                                "; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}")
#define COMPARE(A, test) PREDICATE(A, A, "setp." test " p, %1, %2")
#define ORDERED(A, t) COMPARE(A, "eq." t) COMPARE(A, "ne." t) COMPARE(A, "lt." t) COMPARE(A, "le." t) COMPARE(A, "gt." t) COMPARE(A, "ge." t)
#define SELECT(T, t) EXACT(T, T, T, R, "{.reg .pred c; setp.gt.s32 c, %3, 0; selp." t " %0, %1, %2, c;}")

#define INTEGER(T, t) OP2(T, T, T, "add." t) OP2(T, T, T, "sub." t) OP2(T, T, T, "mul.lo." t) OP2(T, T, T, "mul.hi." t) \
    OP3(T, T, T, T, "mad.lo." t) OP3(T, T, T, T, "mad.hi." t) OP2(T, T, T, "div." t) OP2(T, T, T, "rem." t) OP2(T, T, T, "min." t) \
    OP2(T, T, T, "max." t) OP3(T, T, T, T, "sad." t) OP2(T, T, S, "shr." t) OP1(T, T, "mov." t) ORDERED(T, t) SELECT(T, t)
#define BITS(T, n) INTEGER(T, "s" n) INTEGER(T, "u" n) OP1(T, T, "abs.s" n) OP1(T, T, "neg.s" n) OP2(T, T, T, "and.b" n) \
    OP2(T, T, T, "or.b" n) OP2(T, T, T, "xor.b" n) OP1(T, T, "not.b" n) OP1(T, T, "cnot.b" n) OP2(T, T, S, "shl.b" n) \
    OP2(T, T, S, "shr.b" n) COMPARE(T, "eq.b" n) COMPARE(T, "ne.b" n) COMPARE(T, "lo.u" n) COMPARE(T, "hs.u" n) SELECT(T, "b" n)
#define FIELDS(T, n) OP1(R, T, "popc.b" n) OP1(R, T, "clz.b" n) OP1(R, T, "bfind.s" n) OP1(R, T, "bfind.u" n) \
    OP1(R, T, "bfind.shiftamt.u" n) OP1(T, T, "brev.b" n) OP3(T, T, S, S, "bfe.s" n) OP3(T, T, S, S, "bfe.u" n) \
    EXACT(T, T, T, S, "bfi.b" n " %0, %1, %2, %3, 9;") EXACT(T, T, T, S, "bfi.b" n " %0, %1, %2, 5, %3;") \
    EXACT(T, T, T, T, "{add.cc.u" n " %0, %1, %2; addc.cc.u" n " %0, %0, %3; addc.u" n " %0, %0, 0;}") \
    EXACT(T, T, T, T, "{sub.cc.u" n " %0, %1, %2; subc.cc.u" n " %0, %0, %3; subc.u" n " %0, %0, 0;}") \
    EXACT(T, T, T, T, "{mad.lo.cc.u" n " %0, %1, %2, %3; madc.hi.u" n " %0, %1, %2, %0;}")
#define WIDE(T, A, t) OP2(T, A, A, "mul.wide." t) OP3(T, A, A, T, "mad.wide." t)

BITS(H, "16") BITS(R, "32") BITS(L, "64") FIELDS(R, "32") FIELDS(L, "64")
WIDE(R, H, "s16") WIDE(R, H, "u16") WIDE(L, R, "s32") WIDE(L, R, "u32")
OP2(R, R, R, "add.sat.s32") OP2(R, R, R, "sub.sat.s32") OP3(R, R, R, R, "mad.hi.sat.s32")
OP2(R, R, R, "mul24.lo.s32") OP2(R, R, R, "mul24.hi.u32") OP3(R, R, R, R, "mad24.lo.u32") OP3(R, R, R, R, "mad24.hi.s32")
OP3(R, R, R, R, "dp4a.s32.u32") OP3(R, R, R, R, "dp4a.u32.s32") OP3(R, R, R, R, "dp2a.lo.s32.s32") OP3(R, R, R, R, "dp2a.hi.u32.u32")
OP3(R, R, R, S, "shf.l.wrap.b32") OP3(R, R, R, S, "shf.l.clamp.b32") OP3(R, R, R, S, "shf.r.wrap.b32") OP3(R, R, R, S, "shf.r.clamp.b32")
OP2(R, S, S, "bmsk.clamp.b32") OP2(R, S, S, "bmsk.wrap.b32") OP2(R, R, S, "szext.clamp.s32") OP2(R, R, S, "szext.wrap.u32")
OP3(R, R, R, R, "prmt.b32") EXACT(R, R, R, R, "lop3.b32 %0, %1, %2, %3, 0x6a;")
EXACT(R, R, S, S, "{.reg .b32 base, n; and.b32 base, %2, 31; and.b32 n, %3, 15; sub.s32 n, n, 7; fns.b32 %0, %1, base, n;}")
EXACT(L, R, R, R, "mov.b64 %0, {%1, %2};") EXACT(R, L, L, L, "mov.b64 {_, %0}, %1;") EXACT(L, H, H, H, "mov.b64 %0, {%1, %2, %3, %1};")
EXACT(H, R, R, R, "{.reg .b16 low; mov.b32 {low, %0}, %1;}") OP3(R, R, R, R, "slct.b32.s32") OP3(R, R, R, F, "slct.b32.f32")
PREDICATE(R, R, "setp.lt.and.s32 p|q, %1, %2, c") PREDICATE(R, R, "setp.lt.or.u32 p|q, %1, %2, !c") PREDICATE(F, F, "setp.lt.xor.f32 p|q, %1, %2, c")
PREDICATE(R, R, "setp.lt.s32 p, %1, %2; and.pred q, p, c; xor.pred p, p, c") PREDICATE(R, R, "setp.lt.s32 p, %1, %2; or.pred q, p, c; not.pred p, p")
PREDICATE(R, R, "mov.pred p, c; mov.pred q, -1") OP2(R, R, R, "set.lt.u32.s32") 
EXACT(F, D, D, D, "{.reg .f32 t; set.geu.f32.f64 t, %1, %2; add.f32 %0, t, t;}")

#define ROUNDINGS(M, ...) M(__VA_ARGS__, ".rn") M(__VA_ARGS__, ".rz") M(__VA_ARGS__, ".rm") M(__VA_ARGS__, ".rp")
#define ARITHMETIC(T, t, mode) OP2(T, T, T, "add" mode t) OP2(T, T, T, "sub" mode t) OP2(T, T, T, "mul" mode t) OP3(T, T, T, T, "fma" mode t)
#define DIVISION(T, t, mode) ARITHMETIC(T, t, mode) OP2(T, T, T, "div" mode t) OP1(T, T, "rcp" mode t) OP1(T, T, "sqrt" mode t)
#define UNORDERED(T, t) ORDERED(T, t) COMPARE(T, "equ." t) COMPARE(T, "neu." t) COMPARE(T, "ltu." t) COMPARE(T, "leu." t) \
    COMPARE(T, "gtu." t) COMPARE(T, "geu." t) COMPARE(T, "num." t) COMPARE(T, "nan." t)
#define CLASS(T, test) PREDICATE(T, T, "testp." test " p, %1")
#define FLOAT(T, t) ROUNDINGS(DIVISION, T, "." t) OP2(T, T, T, "add." t) OP2(T, T, T, "sub." t) OP2(T, T, T, "mul." t) OP3(T, T, T, T, "mad.rn." t) \
    OP1(T, T, "abs." t) OP1(T, T, "neg." t) OP2(T, T, T, "min." t) OP2(T, T, T, "max." t) OP2(T, T, T, "copysign." t) OP1(T, T, "mov." t) \
    UNORDERED(T, t) SELECT(T, t) CLASS(T, "finite." t) CLASS(T, "infinite." t) CLASS(T, "number." t) CLASS(T, "notanumber." t) \
    CLASS(T, "normal." t) CLASS(T, "subnormal." t)

FLOAT(F, "f32") FLOAT(D, "f64") DIVISION(F, ".f32", ".rn.ftz") ARITHMETIC(F, ".f32", ".rn.sat")
OP2(F, F, F, "min.ftz.f32") OP1(F, F, "abs.ftz.f32") COMPARE(F, "gt.ftz.f32")
ARITHMETIC(X, ".f16", ".rn") ARITHMETIC(Y, ".f16x2", ".rn") ARITHMETIC(X, ".f16", ".rn.sat") ARITHMETIC(X, ".f16", ".rn.ftz")
OP1(X, X, "neg.f16") OP1(X, X, "abs.f16") OP1(Y, Y, "neg.f16x2") OP1(Y, Y, "abs.f16x2") UNORDERED(X, "f16")
PREDICATE(Y, Y, "setp.lt.f16x2 p|q, %1, %2") OP2(Y, Y, Y, "set.le.f16x2.f16x2") OP2(R, Y, Y, "set.gt.u32.f16x2") 
EXACT(X, X, X, X, "{.reg .f16 t; set.ne.f16.f16 t, %1, %2; add.f16 %0, t, t;}")

#define CONVERT(T, A, types, mode) OP1(T, A, "cvt" mode types)
#define TO_INTEGERS(A, from, mode) CONVERT(H, A, ".s16" from, mode) CONVERT(H, A, ".u16" from, mode) CONVERT(R, A, ".s32" from, mode) \
    CONVERT(R, A, ".u32" from, mode) CONVERT(L, A, ".s64" from, mode) CONVERT(L, A, ".u64" from, mode)
#define FROM_FLOAT(A, from) TO_INTEGERS(A, from, ".rzi") TO_INTEGERS(A, from, ".rni") CONVERT(R, A, ".s32" from, ".rmi") CONVERT(R, A, ".s32" from, ".rpi") \
    CONVERT(A, A, from from, ".rni") CONVERT(A, A, from from, ".rzi") CONVERT(A, A, from from, ".rmi") CONVERT(A, A, from from, ".rpi")
#define FROM_INTEGER(A, from) TO_INTEGERS(A, from, "") ROUNDINGS(CONVERT, F, A, ".f32" from) ROUNDINGS(CONVERT, D, A, ".f64" from) CONVERT(X, A, ".f16" from, ".rn")

FROM_FLOAT(X, ".f16") FROM_FLOAT(F, ".f32") FROM_FLOAT(D, ".f64")
FROM_INTEGER(H, ".s16") FROM_INTEGER(H, ".u16") FROM_INTEGER(R, ".s32") FROM_INTEGER(R, ".u32") FROM_INTEGER(L, ".s64") FROM_INTEGER(L, ".u64")
ROUNDINGS(CONVERT, F, D, ".f32.f64") ROUNDINGS(CONVERT, X, F, ".f16.f32") ROUNDINGS(CONVERT, X, D, ".f16.f64")
OP1(D, F, "cvt.f64.f32") OP1(F, X, "cvt.f32.f16") OP1(D, X, "cvt.f64.f16") OP1(F, F, "cvt.sat.f32.f32") OP1(D, F, "cvt.ftz.f64.f32")
OP1(R, R, "cvt.s32.s8") OP1(R, R, "cvt.u32.u8") OP1(R, R, "cvt.sat.s8.s32") OP1(R, R, "cvt.sat.u8.s32") OP1(R, L, "cvt.sat.s32.s64")
OP1(R, R, "cvt.sat.u32.s32") OP1(R, R, "cvt.sat.s32.u32") OP1(R, F, "cvt.rzi.s8.f32") OP1(R, F, "cvt.rzi.u8.f32")

/* %4 is a cell of global memory that holds a, and %5 one of shared memory. The result mixes the old and the new value. */
#define ATOMIC_IN(T, n, space, cell, op, operands) EXACT(T, T, T, T, "{.reg .b" n " now; st." space ".b" n " [" cell "], %1; atom." space "." op \
    " %0, [" cell "], " operands "; ld.volatile." space ".b" n " now, [" cell "]; xor.b" n " %0, %0, %1; xor.b" n " %0, %0, now;}")
#define ATOMIC(T, n, op) ATOMIC_IN(T, n, "global", "%4", op, "%2") ATOMIC_IN(T, n, "shared", "%5", op, "%2")
#define ATOMICS(T, n) ATOMIC(T, n, "add.u" n) ATOMIC(T, n, "min.s" n) ATOMIC(T, n, "min.u" n) ATOMIC(T, n, "max.s" n) ATOMIC(T, n, "max.u" n) \
    ATOMIC(T, n, "and.b" n) ATOMIC(T, n, "or.b" n) ATOMIC(T, n, "xor.b" n) ATOMIC(T, n, "exch.b" n) ATOMIC_IN(T, n, "global", "%4", "cas.b" n, "%2, %3")
#define REDUCTION(T, n, space, cell, op) EXACT(T, T, T, T, "{st." space ".b" n " [" cell "], %1; red." space "." op " [" cell "], %2; ld.volatile." space ".b" n " %0, [" cell "];}")
#define RELOAD(T, type) EXACT(T, L, L, L, "{st.global.b64 [%4], %1; ld.volatile.global." type " %0, [%4];}")

ATOMICS(R, "32") ATOMICS(L, "64") ATOMIC(R, "32", "inc.u32") ATOMIC(R, "32", "dec.u32") ATOMIC_IN(H, "16", "global", "%4", "cas.b16", "%2, %3")
REDUCTION(F, "32", "global", "%4", "add.f32") REDUCTION(F, "32", "shared", "%5", "add.f32") REDUCTION(D, "64", "global", "%4", "add.f64")
REDUCTION(X, "16", "global", "%4", "add.noftz.f16") REDUCTION(Y, "32", "global", "%4", "add.noftz.f16x2")
RELOAD(R, "s8") RELOAD(R, "u8") RELOAD(L, "s16") RELOAD(H, "u16") RELOAD(L, "s32") RELOAD(L, "u32")
EXACT(L, H, H, H, "{st.shared.v4.b16 [%5], {%1, %2, %3, 7}; ld.shared.b64 %0, [%5];}")
EXACT(R, L, L, L, "{.reg .b32 low; st.global.b64 [%4], %1; ld.global.v2.b32 {low, %0}, [%4];}")
PREDICATE(R, R, ".reg .b64 a; cvta.shared.u64 a, %5; isspacep.shared p, a; isspacep.global q, a")

#define SHUFFLE(mode, control) EXACT(R, R, S, S, "{.reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, " control ", -1; @p not.b32 %0, %0;}")
#define VOTE(mode) PREDICATE(R, R, "setp.gt.s32 c, %2, 0; vote.sync." mode ".pred p, c, -1; vote.sync." mode ".pred q, !c, -1")
#define REDUX(op) EXACT(R, R, R, R, "redux.sync." op " %0, %2, -1;")

SHUFFLE("up", "0") SHUFFLE("up", "0x1800") SHUFFLE("down", "31") SHUFFLE("down", "0x101f") SHUFFLE("bfly", "31") SHUFFLE("bfly", "0x181f")
SHUFFLE("idx", "31") SHUFFLE("idx", "0x1c1f") VOTE("all") VOTE("any") VOTE("uni")
EXACT(R, R, R, R, "{.reg .pred c; setp.gt.s32 c, %1, 0; vote.sync.ballot.b32 %0, c, -1;}")
EXACT(R, R, R, R, "match.any.sync.b32 %0, %1, -1;") EXACT(R, L, L, L, "match.any.sync.b64 %0, %2, -1;")
EXACT(R, R, R, R, "{.reg .pred p; match.all.sync.b32 %0|p, %2, -1; @p sub.s32 %0, %0, 5;}")
REDUX("add.s32") REDUX("min.s32") REDUX("max.u32") REDUX("and.b32") REDUX("or.b32") REDUX("xor.b32")
EXACT(R, R, R, R, "{.reg .pred c; setp.gt.s32 c, %1, 0; bar.red.popc.u32 %0, 0, c;}") PREDICATE(R, R, "bar.red.and.pred p, 0, c; bar.red.or.pred q, 0, !c")
EXACT(R, R, R, R, "{bar.warp.sync -1; activemask.b32 %0;}") EXACT(R, R, R, R, "mov.u32 %0, %%laneid;") EXACT(R, R, R, R, "mov.u32 %0, %%lanemask_eq;")
EXACT(R, R, R, R, "mov.u32 %0, %%lanemask_lt;") EXACT(R, R, R, R, "mov.u32 %0, %%lanemask_le;") EXACT(R, R, R, R, "mov.u32 %0, %%lanemask_ge;")
EXACT(R, R, R, R, "mov.u32 %0, %%lanemask_gt;")

/* The bounds are those of the PTX ISA, plus one unit for the simulator's own rounding. Sines are asked only within their range. */
#define APPROXIMATE(ulps, error, op, x) NEAR(F, ulps, error, op, PTX_FLOAT(op " %0, %1;", x, x))
APPROXIMATE(2, 0, "rcp.approx.f32", f) APPROXIMATE(2, 0, "rcp.approx.ftz.f32", f) APPROXIMATE(3, 0, "sqrt.approx.f32", f)
APPROXIMATE(3, 0, "rsqrt.approx.f32", f) APPROXIMATE(3, 0, "ex2.approx.f32", f) APPROXIMATE(3, 0, "ex2.approx.ftz.f32", f)
APPROXIMATE(3, 0x1p-22, "lg2.approx.f32", f) APPROXIMATE(1, 0x1.7p-21, "sin.approx.f32", fmodf(f, 6.f)) APPROXIMATE(1, 0x1.7p-21, "cos.approx.f32", fmodf(f, 6.f))
APPROXIMATE(1, 0x1p-11, "tanh.approx.f32", f)
NEAR(F, 3, 0, "div.approx.f32", PTX_FLOAT("div.approx.f32 %0, %1, %2;", 3.f, f)) NEAR(F, 3, 0, "div.full.f32", PTX_FLOAT("div.full.f32 %0, %1, %2;", 3.f, f))

/* The math library is PTX made of the instructions above. Each side may be off by the documented error, so the bound is twice that. */
#define LIBRARY(T, x, ulps, name) NEAR(T, 2 * (ulps), 0, #name, name(x))
LIBRARY(F, f, 2, expf) LIBRARY(F, f, 1, logf) LIBRARY(F, f, 2, sinf) LIBRARY(F, f, 2, cosf) LIBRARY(F, f, 4, tanf) LIBRARY(F, f, 2, atanf)
LIBRARY(F, f, 2, tanhf) LIBRARY(F, f, 2, erff) LIBRARY(F, f, 1, cbrtf) NEAR(F, 8, 0, "powf", powf(f, 2.5f))
LIBRARY(D, d, 1, exp) LIBRARY(D, d, 1, log) LIBRARY(D, d, 2, sin) LIBRARY(D, d, 2, atan) LIBRARY(D, d, 1, rsqrt) LIBRARY(D, d, 1, cbrt)
NEAR(D, 4, 0, "pow", pow(d, 2.5)) NEAR(D, 4, 0, "hypot", hypot(d, 3.))

/* New with compute capabilities 8.0 and 9.0. A bfloat16 is printed as its plain bits, NaNs included. */
#define BFLOAT(T, t) OP2(T, T, T, "add.rn." t) OP2(T, T, T, "sub.rn." t) OP2(T, T, T, "mul.rn." t) OP3(T, T, T, T, "fma.rn." t) \
    OP3(T, T, T, T, "fma.rn.relu." t) OP2(T, T, T, "min." t) OP2(T, T, T, "max." t) OP2(T, T, T, "max.NaN." t)
BFLOAT(H, "bf16") BFLOAT(R, "bf16x2") COMPARE(H, "lt.bf16") COMPARE(H, "neu.bf16")
OP2(X, X, X, "min.f16") OP2(Y, Y, Y, "max.f16x2") OP2(Y, Y, Y, "min.NaN.f16x2") OP3(X, X, X, X, "fma.rn.relu.f16") OP2(F, F, F, "min.NaN.f32") OP2(F, F, F, "max.NaN.f32")
OP1(H, F, "cvt.rn.bf16.f32") OP1(H, F, "cvt.rz.bf16.f32") OP1(F, H, "cvt.f32.bf16") EXACT(F, D, D, D, "{ .reg .b16 t; cvt.rn.bf16.f64 t, %1; cvt.f32.bf16 %0, t; }") OP1(H, R, "cvt.rn.bf16.s32") OP1(R, H, "cvt.rzi.s32.bf16")
OP2(Y, F, F, "cvt.rn.f16x2.f32") OP2(R, F, F, "cvt.rn.bf16x2.f32") OP1(X, F, "cvt.rn.relu.f16.f32") OP1(F, F, "cvt.rna.tf32.f32") OP1(F, F, "cvt.rn.tf32.f32")
OP2(R, R, R, "add.s16x2") OP2(R, R, R, "min.u16x2") OP2(R, R, R, "max.s16x2.relu") OP2(R, R, R, "min.s32.relu")
EXACT(R, R, R, R, "{.reg .pred p; elect.sync %0|p, -1; @p add.u32 %0, %0, 9;}")
#define MMA(T, shape, types, d, a, b) EXACT(T, R, R, R, "{.reg .b32 x<3>, d<4>; and.b32 x0, %1, 0x" a "; and.b32 x1, %2, 0x" a "; and.b32 x2, %3, 0x" a "; " \
    "mov.b32 d0, 0; mov.b32 d1, 0; mov.b32 d2, 0; mov.b32 d3, 0; mma.sync.aligned." shape ".row.col." types " " d ", " b ", " d "; " \
    "mad.lo.u32 %0, d0, 3, d1; mad.lo.u32 %0, %0, 5, d2; mad.lo.u32 %0, %0, 7, d3;}")
/* The masks leave few enough bits that every sum is exact. */
MMA(R, "m16n8k32", "s32.s8.u8.s32", "{d0, d1, d2, d3}", "ffffffff", "{x0, x1, x2, x0}, {x1, x2}")
MMA(R, "m8n8k16", "s32.s8.s8.s32", "{d0, d1}", "ffffffff", "{x0}, {x1}")
MMA(R, "m16n8k16", "f32.f16.f16.f32", "{d0, d1, d2, d3}", "07000700", "{x0, x1, x2, x0}, {x1, x2}")
