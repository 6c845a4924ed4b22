/* A key that is misspelt, or a number in quotes, would quietly give the suite's default: as a rule an empty
 * input, on which a buggy program passes. So each is an error of the manifest. */
#include "suite/case_input.h"

#include "suite/protocol.h"
#include "suite/suite.h"

#include <stdarg.h>

enum { LONGEST_LIST = 1024, MOST_KINDS = 32 };

/* The linker's bounds of the section that NOTE_INPUT_KEY fills. A suite that reads nothing has none. */
extern const InputKey __start_input_keys[] __attribute__((weak)), __stop_input_keys[] __attribute__((weak));

static CaseInput current;
static uint64_t random_state;

static _Noreturn __attribute__((format(printf, 1, 2))) void refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", current.where);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    _Exit(SUITE_BAD_INPUT);
}

static void add_quoted(char list[static LONGEST_LIST], const char *text) {
    size_t length = strlen(list);
    snprintf(list + length, LONGEST_LIST - length, "%s\"%s\"", length ? ", " : "", text);
}

static void require_type(const CaseKey *key, bool is_number) {
    if (is_number && !key->is_number)
        refuse(
            "in its input, \"%s\" must be a whole number that fits an int, with no quotes or point, not %s",
            key->name, key->spelling);
    if (!is_number && !key->text)
        refuse("in its input, \"%s\" must be a text in quotes, not %s", key->name, key->spelling);
}

static const CaseKey *read_key(const char *name, bool is_number) {
    for (CaseKey *key = current.keys; key < current.keys + current.key_count; key++) {
        if (strcmp(key->name, name) != 0) continue;
        require_type(key, is_number);
        key->was_read = true;
        return key;
    }
    return NULL;
}

int(case_number)(const char *name, int otherwise) {
    const CaseKey *key = read_key(name, true);
    return key ? key->number : otherwise;
}

bool(case_says)(const char *name, const char *text) {
    const CaseKey *key = read_key(name, false);
    return key && strcmp(key->text, text) == 0;
}

/* The first, if the case does not have the key. */
static int choice_among(const char *name, const char *const *texts) {
    const CaseKey *key = read_key(name, false);
    char allowed[LONGEST_LIST] = "";
    for (int i = 0; texts[i]; i++) {
        if (!key || strcmp(key->text, texts[i]) == 0) return i;
        add_quoted(allowed, texts[i]);
    }
    refuse("in its input, \"%s\" must be one of [%s], not %s", name, allowed,
           key ? key->spelling : "missing");
}

void case_allows_one_of(const char *name, const char *const *texts) { choice_among(name, texts); }

Values case_values(const Values *kinds) {
    const char *names[MOST_KINDS + 1] = {0};
    for (int i = 0; i < MOST_KINDS && kinds[i].name; i++) names[i] = kinds[i].name;
    return kinds[choice_among("values", names)];
}

/* SplitMix64: the same numbers from the same seed under every C library. */
static uint64_t draw_bits(void) {
    uint64_t bits = random_state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

int draw_integer(int least, int most) {
    return (int)(least + (int64_t)(draw_bits() % (uint64_t)((int64_t)most - least + 1)));
}

double draw_real(double least, double most) {
    return least + (most - least) * ((double)(draw_bits() >> 11) * 0x1p-53);
}

double draw_value(Values values, int index) {
    if (values.spread == REAL) return draw_real(values.least, values.most);
    if (values.spread == WHOLE) return draw_integer((int)values.least, (int)values.most);
    return values.least + index % (int)(values.most - values.least + 1);
}

static const InputKey *noted_key(const char *name) {
    for (const InputKey *noted = __start_input_keys; noted < __stop_input_keys; noted++)
        if (noted->name && strcmp(noted->name, name) == 0) return noted;
    return NULL;
}

/* A key may be read only when the answer is judged, or only inside a loop that this case leaves empty. */
static void require_known(const CaseKey *key) {
    if (noted_key(key->name)) {
        require_type(key, noted_key(key->name)->is_number);
        return;
    }
    char known[LONGEST_LIST] = "";
    for (const InputKey *noted = __start_input_keys; noted < __stop_input_keys; noted++)
        if (noted->name && noted_key(noted->name) == noted) add_quoted(known, noted->name);
    refuse("its input has the key \"%s\", which the lab's suite never reads. It reads [%s]", key->name,
           known);
}

Arrays case_draw(CaseInput chosen) {
    Arrays input = {0};
    current = chosen;
    random_state = chosen.seed;
    draw_input(&input);
    case_free_all();
    for (int i = 0; i < chosen.key_count; i++)
        if (!chosen.keys[i].was_read) require_known(&chosen.keys[i]);
    return input;
}
