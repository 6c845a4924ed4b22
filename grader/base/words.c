#include "base/words.h"

#include <string.h>

void words_add(Words *words, const char *const *more) {
    for (; *more; more++) LIST_ADD(*words, *more);
}

void words_extend(Words *words, const Words *more) {
    for (size_t i = 0; i < more->count; i++) LIST_ADD(*words, more->items[i]);
}

bool words_hold(const Words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0) return true;
    return false;
}
