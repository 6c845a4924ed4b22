/* Takes the place of main.c where a lab's suite is linked into the program itself, for `make run` and `make
 * bench`. It needs neither Check's library nor jansson, so that `make program` gives a program that runs
 * anywhere. */
#include "driver.h"
#include "suite/case_input.h"
#include "suite/comparison.h"
#include "suite/suite.h"

#include <setjmp.h>
#include <stdarg.h>

enum { LONGEST_TEXT = 512, MOST_KEYS = 16 };

static uint64_t seed = 1;
static Attempt judged;
static jmp_buf on_failure;

void suite_use_seed(uint64_t chosen) { seed = chosen; }

Arrays suite_input(const char *format, ...) {
    static char text[LONGEST_TEXT]; /* the keys point into it, and are read again when the answer is judged */
    static CaseKey keys[MOST_KEYS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    CaseInput chosen = {.where = "the driver's call of suite_input", .keys = keys, .seed = seed};
    for (char *rest = text, *value; chosen.key_count < MOST_KEYS && (value = strsep(&rest, ",")) && *value;) {
        const char *name = strsep(&value, "="), *spelling = value ? value : "";
        char *end = NULL;
        int number = (int)strtol(spelling, &end, 10);
        bool is_number = end > spelling && *end == '\0';
        keys[chosen.key_count++] =
            (CaseKey){name, spelling, is_number ? NULL : spelling, is_number, number, false};
    }
    return case_draw(chosen);
}

/* Check's assertions are macros that come down to these two functions. */
void _mark_point(const char *file, int line) { (void)file, (void)line; }

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...) {
    static char why[LONGEST_TEXT];
    (void)file, (void)line;
    va_list arguments;
    va_start(arguments, msg);
    if (msg) vsnprintf(why, sizeof why, msg, arguments);
    va_end(arguments);
    judged.why_wrong = msg ? why : expr;
    longjmp(on_failure, 1);
}

/* No input is shown here, so its types need not be kept. */
void *arrays_add_typed(Arrays *set, const char *name, const char *type, size_t bytes) {
    (void)type;
    return arrays_add(set, name, bytes);
}

void note_comparison(const Comparison *values) {
    judged.wrong_values += values->wrong_count;
    judged.largest_error = fmax(judged.largest_error, values->largest_error);
    judged.largest_relative_error = fmax(judged.largest_relative_error, values->largest_relative_error);
    judged.allowed_error = fmax(judged.allowed_error, values->allowed_error);
}

Attempt suite_judge(Arrays input, Arrays answer) {
    judged = (Attempt){.input = input, .answer = answer};
    case_free_all();
    if (driver_rank() != 0) return judged;
    if (setjmp(on_failure) == 0) judge_answer(&judged.input, &judged.answer);
    case_free_all();
    return judged;
}

Attempt suite_attempt(Arrays input) { return suite_judge(input, driver_solve(&input)); }
