#include "rank/sim/machine/mode.h"

#include <string.h>

#define MODIFIER_TEXT(name, text) text,
static const char *const modifier_texts[] = {MODIFIERS(MODIFIER_TEXT)};

static const struct {
    const char *text;
    uint8_t outcomes;
} comparisons[] = {
    {"eq", EQUAL},
    {"ne", LESS | GREATER},
    {"lt", LESS},
    {"le", LESS | EQUAL},
    {"gt", GREATER},
    {"ge", GREATER | EQUAL},
    {"lo", LESS},
    {"ls", LESS | EQUAL},
    {"hi", GREATER},
    {"hs", GREATER | EQUAL},
    {"equ", EQUAL | UNORDERED},
    {"neu", LESS | GREATER | UNORDERED},
    {"ltu", LESS | UNORDERED},
    {"leu", LESS | EQUAL | UNORDERED},
    {"gtu", GREATER | UNORDERED},
    {"geu", GREATER | EQUAL | UNORDERED},
    {"num", LESS | EQUAL | GREATER},
    {"nan", UNORDERED},
};

/* Cache hints, and scopes wider than a block: they change neither a result nor a verdict. */
static const char *const ignored[] = {"ca", "cg", "cs", "lu",  "cv",  "wb",   "wt",      "nc",
                                      "L1", "L2", "gl", "gpu", "sys", "weak", "aligned", "cluster"};

bool opcode_is(const char *opcode, const char *name) {
    size_t length = strlen(name);
    return strncmp(opcode, name, length) == 0 && (opcode[length] == '.' || opcode[length] == '\0');
}

static bool add_modifier(const char *part, Mode *mode) {
    size_t length = strcspn(part, ".");
    PtxType type = ptx_type_named(part, length);
    PtxSpace space = ptx_space_named(part, length);
    if (type.bits && !mode->type.bits) mode->type = type;
    if (type.bits) mode->from = type;
    if (space) mode->space = space;
    if (type.bits || space) return type.bits <= 64;

    bool known = strncmp(part, "L1::", 4) == 0 ||
                 (strncmp(part, "L2::", 4) == 0 && !opcode_is(part, "L2::cache_hint"));
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (opcode_is(part, comparisons[i].text)) mode->comparison = comparisons[i].outcomes, known = true;
    for (size_t i = 0; i < COUNT_OF(modifier_texts); i++)
        if (opcode_is(part, modifier_texts[i])) mode->modifiers |= (Modifiers)1 << i, known = true;
    for (size_t i = 0; i < COUNT_OF(ignored) && !known; i++) known = opcode_is(part, ignored[i]);
    return known;
}

bool mode_parse(const char *opcode, Mode *mode) {
    *mode = (Mode){0};
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        if (!add_modifier(dot + 1, mode)) return false;
    return true;
}
