/* What a function does with each of its registers, worked out once from its code. */
#ifndef CLINIC_RANK_SIM_CHECKS_REGISTER_USES_H
#define CLINIC_RANK_SIM_CHECKS_REGISTER_USES_H

#include "rank/sim/machine/code.h"

enum {
    USE_ANY = 1,    /* something reads it */
    USE_NUMBER = 2, /* as a whole number, and not only to copy or pick out its bytes */
};

typedef struct RegisterUses {
    uint8_t *uses;        /* by register */
    LIST(uint32_t) unset; /* those that some path reads before it writes them */
} RegisterUses;

const RegisterUses *register_uses(Function *function);

#endif
