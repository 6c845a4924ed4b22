/* A list of texts: a command's words, a file's lines, a folder's paths. */
#ifndef CLINIC_BASE_WORDS_H
#define CLINIC_BASE_WORDS_H

#include "base/memory.h"

#include <stdbool.h>

typedef LIST(const char *) Words;

#define WORDS_ADD(words, ...) words_add(words, (const char *const[]){__VA_ARGS__, NULL})
void words_add(Words *words, const char *const *more); /* up to a NULL */
void words_extend(Words *words, const Words *more);
bool words_hold(const Words *words, const char *word);

#endif
