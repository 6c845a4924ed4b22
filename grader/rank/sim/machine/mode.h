/* What an opcode's dotted modifiers say: "fma.rn.ftz.f32" is fma in the mode {f32, RN | FTZ}. */
#ifndef CLINIC_RANK_SIM_MACHINE_MODE_H
#define CLINIC_RANK_SIM_MACHINE_MODE_H

#include "rank/sim/ptx/ptx.h"

/* clang-format off */
#define MODIFIERS(X) \
    X(RN, "rn") X(RZ, "rz") X(RM, "rm") X(RP, "rp") X(RNI, "rni") X(RZI, "rzi") X(RMI, "rmi") \
    X(RPI, "rpi") X(FTZ, "ftz") X(NOFTZ, "noftz") X(SAT, "sat") X(APPROX, "approx") X(FULL, "full") \
    X(LO, "lo") X(HI, "hi") X(WIDE, "wide") X(CC, "cc") X(L, "l") X(R, "r") X(WRAP, "wrap") \
    X(CLAMP, "clamp") X(SHIFTAMT, "shiftamt") X(TO, "to") X(V2, "v2") X(V4, "v4") X(AND, "and") \
    X(OR, "or") X(XOR, "xor") X(ADD, "add") X(MIN, "min") X(MAX, "max") X(INC, "inc") X(DEC, "dec") \
    X(CAS, "cas") X(EXCH, "exch") X(POPC, "popc") X(VOLATILE, "volatile") X(RELAXED, "relaxed") \
    X(ACQUIRE, "acquire") X(RELEASE, "release") X(ACQ_REL, "acq_rel") X(SC, "sc") X(CTA, "cta") \
    X(SYNC, "sync") X(WARP, "warp") X(RED, "red") X(UP, "up") X(DOWN, "down") X(BFLY, "bfly") \
    X(IDX, "idx") X(ALL, "all") X(ANY, "any") X(UNI, "uni") X(BALLOT, "ballot") X(FINITE, "finite") \
    X(INFINITE, "infinite") X(NUMBER, "number") X(NOTANUMBER, "notanumber") X(NORMAL, "normal") \
    X(SUBNORMAL, "subnormal") X(KEEPS_NAN, "NaN") X(RELU, "relu") X(RNA, "rna") X(TF32, "tf32")
/* clang-format on */

#define MODIFIER_INDEX(name, text) MODIFIER_##name,
enum { MODIFIERS(MODIFIER_INDEX) MODIFIER_COUNT };
#undef MODIFIER_INDEX

typedef uint64_t Modifiers;
#define MOD(name) ((Modifiers)1 << MODIFIER_##name)
#define MOD_ROUNDING (MOD(RN) | MOD(RZ) | MOD(RM) | MOD(RP))
#define MOD_TO_INTEGER (MOD(RNI) | MOD(RZI) | MOD(RMI) | MOD(RPI))
#define MOD_LOGIC (MOD(AND) | MOD(OR) | MOD(XOR))
#define MOD_STRONG (MOD(VOLATILE) | MOD(RELAXED) | MOD(ACQUIRE) | MOD(RELEASE) | MOD(ACQ_REL))

/* A comparison is the set of outcomes for which it is true. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

typedef struct {
    Modifiers modifiers;
    PtxType type; /* the first one named */
    PtxType from; /* the last one named, which is the type of the sources */
    PtxSpace space;
    uint8_t comparison;
    uint8_t sources, results; /* how many registers, with vectors flattened */
    bool last_negated;        /* the source predicate has a `!` */
} Mode;

/* False if there is a modifier that the simulator does not know. */
bool mode_parse(const char *opcode, Mode *mode);
bool opcode_is(const char *opcode, const char *name);

static inline bool mode_has(const Mode *mode, Modifiers any) { return (mode->modifiers & any) != 0; }

#endif
