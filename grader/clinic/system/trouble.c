#include "clinic/system/trouble.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*machine_advisor)(void);

static void complain(const char *format, va_list arguments) {
    fflush(stdout);
    fputs("clinic: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void fail_machine(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    void (*advise)(void) = machine_advisor;
    machine_advisor = NULL; /* it may meet the same trouble */
    if (advise) advise();
    exit(EXIT_TROUBLE);
}

void on_machine_trouble(void (*advise)(void)) { machine_advisor = advise; }

void heed_advice(Advice advice) {
    if (advice.trouble)
        fail("%s. That is no fault of your program.\nThe cure: %s", advice.trouble, advice.cure);
}
