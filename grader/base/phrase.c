#include "base/phrase.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase with_commas(uint64_t number) {
    if (number < 1000) return phrase("%" PRIu64, number);
    return phrase("%s,%03" PRIu64, with_commas(number / 1000).text, number % 1000);
}

Phrase counted(uint64_t count, const char *noun) {
    return phrase("%s %s%s", with_commas(count).text, noun, count == 1 ? "" : "s");
}
