/* A few words, returned by value, so that several can go into one call of printf and none needs freeing. */
#ifndef CLINIC_BASE_PHRASE_H
#define CLINIC_BASE_PHRASE_H

#include <stdint.h>

typedef struct {
    char text[160];
} Phrase;

Phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2))); /* cut to fit */
Phrase with_commas(uint64_t number);                                          /* "1,023" */
Phrase counted(uint64_t count, const char *noun);                             /* "1 block", "1,024 threads" */

#endif
