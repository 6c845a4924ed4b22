/* What a program prints is its answer, so a value that was never set counts there. In a lab it does not: the
 * answer goes to the driver, and a student may print anything while looking for a bug. */
#include "rank/host/probe.h"
#include "rank/host/unset.h"

#include <printf.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_ARGUMENTS = 32 };

static void check_printed(const void *value, size_t size, bool floating) {
    Oddness oddness = value_oddness(value, size, floating, true);
    if (floating && oddness == VALUE_ORDINARY) /* a float is printed as a double */
        oddness = value_oddness(&(float){(float)*(const double *)value}, sizeof(float), true, true);
    if (oddness == VALUE_ORDINARY || probe_in_case()) return;
    Finding finding = {.place = site_caller()};
    finding_say(finding.message, "a value that was never set is printed");
    finding_say(finding.detail, "rank %d prints garbage here", probe_rank());
    if (file_owner(finding.place.file) == OWNER_STUDENT) report_unset(&finding, oddness);
}

static void check_arguments(const char *format, va_list arguments) {
    int types[MOST_ARGUMENTS];
    size_t count = format ? parse_printf_format(format, MOST_ARGUMENTS, types) : 0;
    for (size_t i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        int base = types[i] & ~PA_FLAG_MASK;
        if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
            (void)va_arg(arguments, long double); // NOLINT(bugprone-branch-clone): the types differ
        else if (base == PA_DOUBLE)
            check_printed(&(double){va_arg(arguments, double)}, sizeof(double), true);
        else if (types[i] == PA_INT)
            check_printed(&(int){va_arg(arguments, int)}, sizeof(int), false);
        else if (types[i] == (PA_INT | PA_FLAG_LONG) || types[i] == (PA_INT | PA_FLAG_LONG_LONG))
            check_printed(&(long){va_arg(arguments, long)}, sizeof(long), false);
        else
            (void)va_arg(arguments, void *);
    }
}

static int print_checked(FILE *stream, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int printed = vfprintf(stream, format, arguments);
    if (stream == stdout) check_arguments(format, again);
    va_end(again);
    return printed;
}

#define PRINTS(name, stream, ...)                                                                            \
    int __wrap_##name(__VA_ARGS__, ...);                                                                     \
    int __wrap_##name(__VA_ARGS__, ...) {                                                                    \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        int printed = print_checked(stream, format, arguments);                                              \
        va_end(arguments);                                                                                   \
        return printed;                                                                                      \
    }

PRINTS(printf, stdout, const char *format)
PRINTS(fprintf, stream, FILE *stream, const char *format)

/* std::ostream's operator<<. */
#define INSERTS(symbol, type, checked_type, floating)                                                        \
    void *__real_##symbol(void *stream, type value) __attribute__((weak));                                   \
    void *__wrap_##symbol(void *stream, type value);                                                         \
    void *__wrap_##symbol(void *stream, type value) {                                                        \
        check_printed(&(checked_type){value}, sizeof(checked_type), floating);                               \
        return __real_##symbol(stream, value);                                                               \
    }

INSERTS(_ZNSolsEi, int, int, false)
INSERTS(_ZNSolsEl, long, long, false)
INSERTS(_ZNSolsEf, float, double, true)
INSERTS(_ZNSolsEd, double, double, true)
