/* The names of PTX's types and state spaces. */
#include "rank/sim/ptx/ptx.h"

#include <string.h>

static bool spells(const char *name, size_t length, const char *word) {
    return strlen(word) == length && memcmp(name, word, length) == 0;
}

PtxType ptx_type_named(const char *name, size_t length) {
    static const struct {
        const char *name;
        PtxType type;
    } types[] = {
        {"b8", {PTX_BITS, 8, false}},        {"b16", {PTX_BITS, 16, false}},
        {"b32", {PTX_BITS, 32, false}},      {"b64", {PTX_BITS, 64, false}},
        {"b128", {PTX_BITS, 128, false}},    {"u8", {PTX_UNSIGNED, 8, false}},
        {"u16", {PTX_UNSIGNED, 16, false}},  {"u32", {PTX_UNSIGNED, 32, false}},
        {"u64", {PTX_UNSIGNED, 64, false}},  {"s8", {PTX_SIGNED, 8, false}},
        {"s16", {PTX_SIGNED, 16, false}},    {"s32", {PTX_SIGNED, 32, false}},
        {"s64", {PTX_SIGNED, 64, false}},    {"f16", {PTX_FLOAT, 16, false}},
        {"f16x2", {PTX_FLOAT, 16, true}},    {"f32", {PTX_FLOAT, 32, false}},
        {"f64", {PTX_FLOAT, 64, false}},     {"bf16", {PTX_BFLOAT, 16, false}},
        {"bf16x2", {PTX_BFLOAT, 16, true}},  {"s16x2", {PTX_SIGNED, 16, true}},
        {"u16x2", {PTX_UNSIGNED, 16, true}}, {"pred", {PTX_PREDICATE, 1, false}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (spells(name, length, types[i].name)) return types[i].type;
    return (PtxType){0};
}

PtxSpace ptx_space_named(const char *name, size_t length) {
    static const char *const names[] = {[PTX_GLOBAL] = "global",
                                        [PTX_CONSTANT] = "const",
                                        [PTX_SHARED] = "shared",
                                        [PTX_LOCAL] = "local",
                                        [PTX_PARAMETER] = "param"};
    /* Without clusters, a block's shared memory is its cluster's too. */
    if (spells(name, length, "shared::cta") || spells(name, length, "shared::cluster")) return PTX_SHARED;
    if (spells(name, length, "param::entry") || spells(name, length, "param::func")) return PTX_PARAMETER;
    for (PtxSpace space = PTX_GLOBAL; space <= PTX_PARAMETER; space++)
        if (spells(name, length, names[space])) return space;
    return PTX_GENERIC;
}
